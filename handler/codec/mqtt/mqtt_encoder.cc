#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/mqtt/internal/mqtt_wire.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace internal::mqtt {
namespace {

using Type = MqttMessageType;

int32_t checkedQos(MqttQoS qos) { return checkInRange(0, 2, static_cast<int32_t>(qos), "a QoS"); }

// Writes one packet. The body comes first, after room for the fixed header, which has to hold the body's length.
class PacketWriter {
 public:
  PacketWriter(ByteBufAllocator& alloc, MqttVersion version) : alloc_(alloc), version_(version) {}

  ByteBuf write(const MqttMessage& msg) {
    const MqttFixedHeader& fixed = msg.fixedHeader();
    const bool isPublish = fixed.messageType() == Type::kPublish;
    const int32_t flags = isPublish ? fixed.isDup() << 3 | checkedQos(fixed.qosLevel()) << 1 | fixed.isRetain()
                                    : static_cast<int32_t>(MqttFixedHeader(fixed.messageType()).qosLevel()) << 1;
    out_ = alloc_.buffer(kHeaderRoom + (isPublish ? roomForPublish(msg) : kUsualBody));
    out_.writerIndex(kHeaderRoom);
    body(msg);

    const int32_t end = out_.writerIndex(), length = checkedLength(end - kHeaderRoom);
    const int32_t start = kHeaderRoom - 1 - varintSize(length);
    out_.setIndex(start, start).writeByte(static_cast<int32_t>(fixed.messageType()) << 4 | flags);
    varint(length);
    out_.writerIndex(end);
    return std::move(out_);
  }

 private:
  static constexpr int32_t kHeaderRoom = 5;
  static constexpr int32_t kUsualBody = 59;

  static int32_t checkedLength(int64_t length) {
    if (length > kMaxVarint) throw EncoderException(fmt::format("MQTT cannot send {} bytes in one packet", length));
    return static_cast<int32_t>(length);
  }

  static int32_t roomForPublish(const MqttMessage& msg) {
    constexpr int32_t kLengthsAndId = 8;
    const auto& header = msg.variableHeader().cast<MqttPublishVariableHeader>();
    return kLengthsAndId + checkedLength(int64_t{header.topicName().length()} + header.properties().encodedSize() +
                                         msg.payload().cast<ByteBuf>().readableBytes());
  }

  bool isVersion5() const { return version_ == MqttVersion::kMqtt5; }

  void body(const MqttMessage& msg) {
    const MqttAnyVariableHeader& header = msg.variableHeader();
    const Type type = mqttValueOf<Type>(static_cast<int32_t>(msg.fixedHeader().messageType()));
    switch (type) {
      case Type::kConnect:
        return connect(header.cast<MqttConnectVariableHeader>(), msg.payload().cast<MqttConnectPayload>());
      case Type::kConnack: {
        const auto& answer = header.cast<MqttConnAckVariableHeader>();
        out_.writeBoolean(answer.isSessionPresent()).writeByte(static_cast<int32_t>(answer.connectReturnCode()));
        return properties(answer.properties());
      }
      case Type::kPublish:
        return publish(msg.fixedHeader(), header.cast<MqttPublishVariableHeader>(), msg.payload().cast<ByteBuf>());
      case Type::kPuback:
      case Type::kPubrec:
      case Type::kPubrel:
      case Type::kPubcomp: {
        const auto& reply = header.cast<MqttMessageIdVariableHeader>();
        out_.writeShort(reply.messageId());
        return reason(reply.reasonCode(), reply.properties());
      }
      case Type::kSubscribe:
      case Type::kSuback:
      case Type::kUnsubscribe:
      case Type::kUnsuback: {
        const auto& opening = header.cast<MqttMessageIdVariableHeader>();
        out_.writeShort(opening.messageId());
        properties(opening.properties());
        return list(type, msg.payload());
      }
      case Type::kAuth:
        if (!isVersion5()) throw EncoderException("AUTH needs MQTT 5");
        [[fallthrough]];
      case Type::kDisconnect:
        if (header) {
          const auto& why = header.cast<MqttReasonCodeAndPropertiesVariableHeader>();
          reason(why.reasonCode(), why.properties());
        }
        return;
      case Type::kPingreq:
      case Type::kPingresp:
        return;
    }
  }

  void connect(const MqttConnectVariableHeader& header, const MqttConnectPayload& payload) {
    if (header.hasPassword() && !header.hasUserName() && !isVersion5())
      throw EncoderException("before MQTT 5, a password needs a user name");
    if (!isClientId(payload.clientIdentifier(), version_, MqttConstant::kDefaultMaxClientIdLength))
      throw MqttIdentifierRejectedException("in MQTT 3.1, a client identifier must have 1 to 23 characters");
    text(header.name());
    out_.writeByte(header.version())
        .writeByte(header.hasUserName() * kUserNameFlag | header.hasPassword() * kPasswordFlag |
                   header.isWillRetain() * kWillRetainFlag |
                   checkInRange(0, 2, header.willQos(), "a will's QoS") << kWillQosShift |
                   header.isWillFlag() * kWillFlag | header.isCleanSession() * kCleanSessionFlag)
        .writeShort(checkInRange(0, UINT16_MAX, header.keepAliveTimeSeconds(), "the keep-alive time"));
    properties(header.properties());
    text(payload.clientIdentifier());
    if (header.isWillFlag()) {
      properties(payload.willProperties());
      text(payload.willTopic().value_or(""));
      binary(payload.willMessageInBytes().value_or(""));
    }
    if (header.hasUserName()) text(payload.userName().value_or(""));
    if (header.hasPassword()) binary(payload.passwordInBytes().value_or(""));
  }

  void publish(const MqttFixedHeader& fixed, const MqttPublishVariableHeader& header, const ByteBuf& payload) {
    text(header.topicName());
    if (fixed.qosLevel() != MqttQoS::kAtMostOnce)
      out_.writeShort(checkInRange(1, UINT16_MAX, header.packetId(), "a packet identifier"));
    properties(header.properties());
    out_.writeBytes(payload.readableSpan());
  }

  // The payload of SUBSCRIBE, UNSUBSCRIBE or one of their answers.
  void list(Type type, const Message& payload) {
    if (type == Type::kSubscribe) {
      for (const MqttTopicSubscription& each : payload.cast<MqttSubscribePayload>().topicSubscriptions()) {
        const MqttSubscriptionOption& option = each.option();
        const int32_t extras = option.isNoLocal() * kNoLocalFlag |
                               option.isRetainAsPublished() * kRetainAsPublishedFlag |
                               static_cast<int32_t>(option.retainHandling()) << kRetainHandlingShift;
        text(each.topicFilter());
        out_.writeByte(checkedQos(option.qos()) | (isVersion5() ? extras : 0));
      }
    } else if (type == Type::kUnsubscribe) {
      for (const std::string& filter : payload.cast<MqttUnsubscribePayload>().topics()) text(filter);
    } else if (type == Type::kSuback) {
      const auto& codes = payload.cast<MqttSubAckPayload>();
      for (const int32_t code : isVersion5() ? codes.reasonCodes() : codes.grantedQoSLevels()) out_.writeByte(code);
    } else if (payload && isVersion5()) {
      for (const int32_t code : payload.cast<MqttUnsubAckPayload>().unsubscribeReasonCodes()) out_.writeByte(code);
    }
  }

  // Plain success is not written out.
  void reason(uint8_t code, const MqttProperties& all) {
    if (!isVersion5() || (code == 0 && all.isEmpty())) return;
    out_.writeByte(code);
    properties(all);
  }

  void properties(const MqttProperties& all) {
    if (!isVersion5()) return;
    varint(checkedLength(all.encodedSize()));
    for (const Ref<MqttProperties::MqttProperty>& each : all.entries()) {
      varint(each->propertyId());
      const Format format = formatOf(each->propertyId());
      if (format == Format::kText) {
        text(each.cast<MqttProperties::StringProperty>().value());
      } else if (format == Format::kBinary) {
        binary(each.cast<MqttProperties::BinaryProperty>().value());
      } else if (format == Format::kPair) {
        text(each.cast<MqttProperties::UserProperty>().value().key);
        text(each.cast<MqttProperties::UserProperty>().value().value);
      } else {
        number(format, static_cast<int32_t>(each.cast<MqttProperties::IntegerProperty>().value()));
      }
    }
  }

  void number(Format format, int32_t value) {
    if (format == Format::kVarint) return varint(value);
    for (int32_t shift = 8 * (static_cast<int32_t>(format) - 1); shift >= 0; shift -= 8) out_.writeByte(value >> shift);
  }

  void varint(int32_t value) {
    for (; value >= 0x80; value >>= 7) out_.writeByte(value | 0x80);
    out_.writeByte(value);
  }

  void binary(std::string_view bytes) {
    if (bytes.size() > UINT16_MAX)
      throw EncoderException(fmt::format("a field of {} bytes is over MQTT's limit of 65535", bytes.size()));
    out_.writeShort(static_cast<int32_t>(bytes.size())).writeBytes(bytes);
  }

  void text(std::string_view bytes) {
    if (!isText(bytes)) throw EncoderException("a string is not UTF-8, or holds U+0000");
    binary(bytes);
  }

  ByteBufAllocator& alloc_;
  const MqttVersion version_;
  ByteBuf out_;
};

}  // namespace
}  // namespace internal::mqtt

MqttEncoder& MqttEncoder::instance() {
  static MqttEncoder* const encoder = make<MqttEncoder>().detach();
  return *encoder;
}

void MqttEncoder::encode(ChannelHandlerContext& ctx, MqttMessage& msg, MessageList& out) {
  if (msg.decoderResult().isFailure())
    throw EncoderException("a malformed MQTT packet cannot be sent on", msg.decoderResult().cause());
  const auto shared = internal::mqtt::ChannelVersion::of(ctx.channel());
  const auto* connect = msg.variableHeader().as<MqttConnectVariableHeader>();
  const MqttVersion version =
      connect != nullptr ? mqttVersionOf(connect->name(), connect->version()) : shared->version.load();
  out.add(internal::mqtt::PacketWriter(ctx.alloc(), version).write(msg));
  if (connect != nullptr) shared->version = version;
}

}  // namespace netty
