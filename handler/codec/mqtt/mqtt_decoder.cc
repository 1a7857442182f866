#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/mqtt/internal/mqtt_wire.h"
#include "netty_cpp/handler/codec/mqtt/internal/publish_recycler.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace internal::mqtt {
namespace {

using Type = MqttMessageType;

[[noreturn, gnu::cold, gnu::noinline]] void fail(std::string_view fault) { throw DecoderException(std::string(fault)); }

// Removes a variable byte integer from the front of `bytes`. Gives -1 if they end before it does.
int32_t takeVarint(std::string_view& bytes) {
  int32_t value = 0;
  for (int32_t shift = 0; shift < 28; shift += 7) {
    if (bytes.empty()) return -1;
    const uint8_t digit = bytes.front();
    bytes.remove_prefix(1);
    value |= (digit & 0x7F) << shift;
    if (digit < 0x80) return value;
  }
  fail("a variable byte integer has more than 4 bytes");
}

std::string_view checkedText(std::string_view bytes) {
  if (!isText(bytes)) fail("a string is not UTF-8, or holds U+0000");
  return bytes;
}

[[gnu::noinline]] void checkTopic(std::string_view topic) {
  if (checkedText(topic).find_first_of("+#") != topic.npos) fail("the topic of a PUBLISH has a wildcard");
}

// A quick way to pass most topics, sixteen bytes at a time: true only for ASCII without NUL or a wildcard.
bool isPlainTopic(std::string_view topic) {
  using Bytes [[gnu::vector_size(16)]] = int8_t;
  using Words [[gnu::vector_size(16)]] = uint64_t;
  // What is not ASCII is negative. + and # differ only in the bit 8, so one test finds both.
  const auto faultsOf = [](Bytes bytes) { return Words((bytes <= 0) | ((bytes | 8) == '+')); };
  const auto load = [topic]<class T>(T value, size_t at) {
    std::memcpy(&value, topic.data() + at, sizeof value);
    return value;
  };
  Words faults;
  if (topic.size() >= sizeof(Bytes)) {
    const size_t last = topic.size() - sizeof(Bytes);
    faults = faultsOf(load(Bytes(), last));
    for (size_t at = 0; at < last; at += sizeof(Bytes)) faults |= faultsOf(load(Bytes(), at));
  } else if (topic.size() >= sizeof(uint64_t)) {
    faults = faultsOf(Bytes(Words{load(uint64_t(), 0), load(uint64_t(), topic.size() - sizeof(uint64_t))}));
  } else {
    return false;
  }
  return (faults[0] | faults[1]) == 0;
}

// Reads the fields of a packet, or of its properties, that has arrived whole.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  int32_t left() const { return static_cast<int32_t>(rest_.size()); }

  std::string_view take(size_t count) {
    if (count > rest_.size()) failShort();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  uint32_t number(size_t width) {
    uint32_t value = 0;
    for (const uint8_t byte : take(width)) value = value << 8 | byte;
    return value;
  }
  uint8_t byte() { return take(1).front(); }
  int32_t twoBytes() {
    const std::string_view bytes = take(2);
    return static_cast<uint8_t>(bytes[0]) << 8 | static_cast<uint8_t>(bytes[1]);
  }
  int32_t varint() {
    const int32_t value = takeVarint(rest_);
    if (value < 0) failShort();
    return value;
  }
  int32_t packetId() {
    const int32_t id = twoBytes();
    if (id == 0) fail("a packet identifier must not be 0");
    return id;
  }
  std::string_view binary() { return take(twoBytes()); }
  std::string text() { return std::string(checkedText(binary())); }

  [[gnu::noinline]] MqttProperties properties() {
    MqttProperties properties;
    for (Reader fields(take(varint())); fields.left() > 0;) {
      const int32_t id = fields.varint();
      if (!mayRepeat(id) && properties.getProperty(id)) fail(fmt::format("property {} is repeated", id));
      properties.add(fields.property(id));
    }
    return properties;
  }

 private:
  [[noreturn]] static void failShort() { fail("a field runs past the length that was declared for it"); }

  Ref<MqttProperties::MqttProperty> property(int32_t id) {
    switch (const Format format = formatOf(id)) {
      case Format::kByte:
      case Format::kShort:
      case Format::kInt:
        return make<MqttProperties::IntegerProperty>(id, number(static_cast<size_t>(format)));
      case Format::kVarint:
        return make<MqttProperties::IntegerProperty>(id, varint());
      case Format::kText:
        return make<MqttProperties::StringProperty>(id, text());
      case Format::kBinary:
        return make<MqttProperties::BinaryProperty>(id, std::string(binary()));
      case Format::kPair: {
        std::string key = text();
        return make<MqttProperties::UserProperty>(std::move(key), text());
      }
      case Format::kUnknown:
        break;
    }
    fail(fmt::format("{} is not the identifier of a property", id));
  }

  std::string_view rest_;
};

// The type of a packet that is no PUBLISH, once the flags in its first byte have been found to suit it.
[[gnu::noinline]] Type checkedTypeOf(uint8_t first, MqttVersion version) {
  const int32_t flags = first & 0x0F;
  const auto type = mqttValueOf<Type>(first >> 4);
  const int32_t required = static_cast<int32_t>(MqttFixedHeader(type).qosLevel()) << 1;
  // In version 3.1, any packet that wants an answer may be marked as sent again.
  const int32_t optional = version == MqttVersion::kMqtt31 && required != 0 ? 8 : 0;
  if ((flags & ~optional) != required)
    fail(fmt::format("the flags of a {} must be {}, not {}", nameOf(type), required, flags));
  if (type == Type::kAuth && version != MqttVersion::kMqtt5) fail("AUTH needs MQTT 5");
  return type;
}

// The properties come before the payload, which is all that `in` then has left.
[[gnu::noinline]] Ref<MqttPublishMessage> parsePublish5(MqttFixedHeader fixed, std::string_view topic, int32_t id,
                                                        Reader in, const ByteBuf& input) {
  MqttProperties properties = in.properties();
  Ref<MqttPublishMessage> message = PublishRecycler::lend(fixed, topic, id, {input, in.left()});
  PublishRecycler::setProperties(*message, std::move(properties));
  return message;
}

// `in` has what follows the fixed header, and ends at the reader index of `input`.
[[gnu::always_inline]] inline Ref<MqttPublishMessage> parsePublish(MqttFixedHeader fixed, MqttVersion version,
                                                                   Reader in, const ByteBuf& input) {
  const std::string_view topic = in.binary();
  if (!isPlainTopic(topic)) checkTopic(topic);
  const int32_t id = fixed.qosLevel() == MqttQoS::kAtMostOnce ? -1 : in.packetId();
  if (version == MqttVersion::kMqtt5) return parsePublish5(fixed, topic, id, in, input);
  return PublishRecycler::lend(fixed, topic, id, {input, in.left()});
}

[[noreturn, gnu::cold, gnu::noinline]] void failTooLong(MqttFixedHeader fixed, int32_t limit) {
  throw TooLongFrameException(fmt::format("a {} of {} bytes is over the limit of {}", nameOf(fixed.messageType()),
                                          fixed.remainingLength(), limit));
}

// Parses what follows the fixed header of any packet but a PUBLISH.
class PacketParser {
 public:
  PacketParser(std::string_view body, ChannelVersion& shared) : in_(body), shared_(shared) {}

  // Sets `header` first, so that a fault in the payload can be reported with it.
  Ref<MqttMessage> parse(MqttFixedHeader fixed, int32_t maxClientIdLength, Message& header) {
    header = variableHeader(fixed.messageType());
    Message rest = fixed.messageType() == Type::kConnect
                       ? connectPayload(header.cast<MqttConnectVariableHeader>(), maxClientIdLength)
                       : payload(fixed.messageType());
    if (in_.left() > 0) fail(fmt::format("a {} has {} bytes too many", nameOf(fixed.messageType()), in_.left()));
    return MqttMessageFactory::newMessage(fixed, std::move(header), std::move(rest));
  }

 private:
  MqttProperties properties() { return shared_.version == MqttVersion::kMqtt5 ? in_.properties() : MqttProperties(); }
  // A packet may end before its reason code, or before its properties.
  uint8_t optionalReasonCode() { return in_.left() > 0 ? in_.byte() : 0; }
  MqttProperties optionalProperties() { return in_.left() > 0 ? in_.properties() : MqttProperties(); }

  Message variableHeader(Type type) {
    switch (type) {
      case Type::kConnect:
        return connectHeader();
      case Type::kConnack: {
        const bool sessionPresent = (in_.byte() & 1) != 0;
        const auto code = mqttValueOf<MqttConnectReturnCode>(in_.byte());
        // A server that lacks version 5 says so in the form of version 3.
        const bool isOlder = code == MqttConnectReturnCode::kConnectionRefusedUnacceptableProtocolVersion;
        return MqttConnAckVariableHeader(code, sessionPresent, isOlder ? optionalProperties() : properties());
      }
      case Type::kPuback:
      case Type::kPubrec:
      case Type::kPubrel:
      case Type::kPubcomp: {
        const int32_t id = in_.packetId();
        const uint8_t code = optionalReasonCode();
        return MqttPubReplyMessageVariableHeader(id, code, optionalProperties());
      }
      case Type::kSubscribe:
      case Type::kSuback:
      case Type::kUnsubscribe:
      case Type::kUnsuback: {
        const int32_t id = in_.packetId();
        return MqttMessageIdAndPropertiesVariableHeader(id, properties());
      }
      case Type::kDisconnect:
      case Type::kAuth: {
        const uint8_t code = optionalReasonCode();
        return MqttReasonCodeAndPropertiesVariableHeader(code, optionalProperties());
      }
      default:
        return {};
    }
  }

  MqttConnectVariableHeader connectHeader() {
    const std::string_view name = in_.binary();
    const MqttVersion version = mqttVersionOf(name, in_.byte());
    shared_.version = version;
    const int32_t flags = in_.byte();
    const auto has = [flags](int32_t flag) { return (flags & flag) != 0; };
    const int32_t willQos = flags >> kWillQosShift & 3;
    const int32_t keepAlive = in_.twoBytes();
    if (has(kReservedFlag) && version != MqttVersion::kMqtt31) fail("a CONNECT has its reserved flag set");
    if (willQos == 3) fail("a will has QoS 3");
    return {std::string(name),  static_cast<int32_t>(version), has(kUserNameFlag),
            has(kPasswordFlag), has(kWillRetainFlag),          willQos,
            has(kWillFlag),     has(kCleanSessionFlag),        keepAlive,
            properties()};
  }

  Message connectPayload(const MqttConnectVariableHeader& header, int32_t maxClientIdLength) {
    std::string id = in_.text();
    if (!isClientId(id, shared_.version, maxClientIdLength)) {
      throw MqttIdentifierRejectedException(
          fmt::format("in MQTT 3.1, a client identifier must have 1 to {} characters", maxClientIdLength));
    }
    MqttProperties willProperties;
    MqttConnectPayload::Part willTopic, willMessage, userName, password;
    if (header.isWillFlag()) {
      willProperties = properties();
      willTopic = in_.text();
      willMessage = in_.binary();
    }
    if (header.hasUserName()) userName = in_.text();
    if (header.hasPassword()) password = in_.binary();
    return MqttConnectPayload(std::move(id), std::move(willProperties), std::move(willTopic), std::move(willMessage),
                              std::move(userName), std::move(password));
  }

  Message payload(Type type) {
    switch (type) {
      case Type::kSubscribe:
        return MqttSubscribePayload(untilTheEnd([this] { return subscription(); }));
      case Type::kUnsubscribe:
        return MqttUnsubscribePayload(untilTheEnd([this] { return in_.text(); }));
      case Type::kSuback:
        return MqttSubAckPayload(reasonCodes());
      case Type::kUnsuback:
        return MqttUnsubAckPayload(reasonCodes());
      default:
        return {};
    }
  }

  MqttTopicSubscription subscription() {
    std::string filter = in_.text();
    const int32_t bits = in_.byte();
    const int32_t handling = internal::checkInRange(0, 2, bits >> kRetainHandlingShift & 3, "retain handling");
    return {std::move(filter),
            MqttSubscriptionOption(mqttValueOf<MqttQoS>(bits & 3), (bits & kNoLocalFlag) != 0,
                                   (bits & kRetainAsPublishedFlag) != 0,
                                   static_cast<MqttSubscriptionOption::RetainedHandlingPolicy>(handling))};
  }

  std::vector<int32_t> reasonCodes() {
    return untilTheEnd([this]() -> int32_t { return in_.byte(); });
  }

  template <class Read>
  auto untilTheEnd(Read read) -> std::vector<decltype(read())> {
    std::vector<decltype(read())> items;
    while (in_.left() > 0) items.push_back(read());
    return items;
  }

  Reader in_;
  ChannelVersion& shared_;
};

}  // namespace

[[gnu::noinline]] Ref<ChannelVersion> ChannelVersion::of(Channel& channel) {
  static const auto kKey = AttributeKey<ChannelVersion>::valueOf("netty.mqtt.version");
  const Attribute<ChannelVersion> attribute = channel.attr(kKey);
  if (Ref<ChannelVersion> known = attribute.get()) return known;
  const Ref<ChannelVersion> made = make<ChannelVersion>();
  const Ref<ChannelVersion> earlier = attribute.setIfAbsent(made);
  return earlier ? earlier : made;
}

}  // namespace internal::mqtt

using internal::mqtt::ChannelVersion;

MqttVersion getMqttVersion(Channel& channel) { return ChannelVersion::of(channel)->version; }

void setMqttVersion(Channel& channel, MqttVersion version) { ChannelVersion::of(channel)->version = version; }

MqttDecoder::MqttDecoder(int32_t maxBytesInMessage, int32_t maxClientIdLength)
    : maxBytesInMessage_(internal::checkAtLeast(1, maxBytesInMessage, "maxBytesInMessage")),
      maxClientIdLength_(internal::checkAtLeast(1, maxClientIdLength, "maxClientIdLength")) {
  constexpr int32_t kLongestFixedHeader = 5;
  const int32_t longestPacket = std::min(maxBytesInMessage, internal::mqtt::kMaxVarint) + kLongestFixedHeader;
  setMaxBufferedBytes(std::max(longestPacket, kDefaultMaxBufferedBytes));
}

MqttDecoder::~MqttDecoder() = default;

void MqttDecoder::channelRead(ChannelHandlerContext& ctx, Message msg) {
  internal::mqtt::PublishRecycler recycler;
  ByteToMessageDecoder::channelRead(ctx, std::move(msg));
}

// Nothing is consumed until a packet is whole, so waiting costs only another look at its fixed header.
[[gnu::flatten]] void MqttDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  using namespace internal::mqtt;
  if (failed_) return void(in.skipBytes(in.readableBytes()));
  if (!shared_) [[unlikely]]
    shared_ = ChannelVersion::of(ctx.channel());
  const MqttVersion version = shared_->version;
  std::string_view rest = in.readableView();
  const uint8_t first = rest.front();
  rest.remove_prefix(1);
  const bool isPublish = first >> 4 == static_cast<int32_t>(Type::kPublish);
  std::optional<MqttFixedHeader> fixed;
  try {
    if (isPublish && (first & 6) == 6) fail("a PUBLISH has QoS 3");
    const Type type = isPublish ? Type::kPublish : checkedTypeOf(first, version);
    const int32_t length = takeVarint(rest);
    if (length < 0) return;
    const MqttFixedHeader header(type, (first & 8) != 0, static_cast<MqttQoS>(first >> 1 & 3), (first & 1) != 0,
                                 length);
    fixed = header;
    if (length > maxBytesInMessage_) failTooLong(header, maxBytesInMessage_);
    if (std::ssize(rest) < length) return;
    in.readerIndex(in.writerIndex() - static_cast<int32_t>(rest.size()) + length);
    const std::string_view body = rest.substr(0, length);
    out.slots().addResultOf([&]() -> Message {
      if (isPublish) return parsePublish(header, version, Reader(body), in);
      return decodeOther(header, body);
    });
  } catch (...) {
    out.add(giveUp(fixed, {}));
  }
  if (failed_) in.skipBytes(in.readableBytes());
}

[[gnu::noinline]] Message MqttDecoder::decodeOther(MqttFixedHeader fixed, std::string_view body) {
  Message variableHeader;
  try {
    return internal::mqtt::PacketParser(body, *shared_).parse(fixed, maxClientIdLength_, variableHeader);
  } catch (...) {
    return giveUp(fixed, std::move(variableHeader));
  }
}

[[gnu::noinline]] Message MqttDecoder::giveUp(std::optional<MqttFixedHeader> fixed, Message variableHeader) {
  failed_ = true;
  return MqttMessageFactory::newInvalidMessage(fixed, std::move(variableHeader), Throwable::current());
}

}  // namespace netty
