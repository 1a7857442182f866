// MQTT's messages and their parts: their checks, and their text for logs.
#include "netty_cpp/handler/codec/mqtt/mqtt_messages.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "netty_cpp/handler/codec/mqtt/internal/mqtt_wire.h"
#include "netty_cpp/handler/codec/mqtt/internal/publish_recycler.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

using internal::mqtt::Format;
using internal::mqtt::formatOf;
using internal::mqtt::mayRepeat;

template <class Code>
bool isAmong(Code code, std::initializer_list<Code> known) {
  return std::find(known.begin(), known.end(), code) != known.end();
}

template <class Code>
bool isBetween(Code first, Code last, Code code) {
  return code >= first && code <= last;
}

// A peer's text must not end a line of a log.
std::string printable(std::string_view text) {
  return absl::Utf8SafeCEscape(absl::string_view(text.data(), text.size()));
}

template <class Items, class Describe>
std::string joined(const Items& items, Describe describe) {
  std::string text;
  for (const auto& item : items) text.append(&item == &*items.begin() ? "" : ", ").append(describe(item));
  return text;
}

std::string numbersIn(const std::vector<int32_t>& numbers) {
  return joined(numbers, [](int32_t number) { return std::to_string(number); });
}

template <class Code>
std::vector<Code> codesOf(const std::vector<int32_t>& numbers) {
  std::vector<Code> codes(numbers.size());
  std::transform(numbers.begin(), numbers.end(), codes.begin(), mqttValueOf<Code>);
  return codes;
}

template <class Code>
std::vector<int32_t> numbersOf(const std::vector<Code>& codes) {
  std::vector<int32_t> numbers(codes.size());
  std::transform(codes.begin(), codes.end(), numbers.begin(), [](Code code) { return static_cast<int32_t>(code); });
  return numbers;
}

int32_t checkedId(int32_t propertyId, Format first, Format last, std::string_view kind) {
  if (isBetween(first, last, formatOf(propertyId))) return propertyId;
  throw IllegalArgumentException(fmt::format("{} is not the identifier of {}", propertyId, kind));
}

uint32_t checkedValue(int32_t propertyId, int64_t value) {
  const Format format = formatOf(propertyId);
  const int64_t most =
      format == Format::kVarint ? internal::mqtt::kMaxVarint : (int64_t{1} << 8 * static_cast<int32_t>(format)) - 1;
  if (value >= (format == Format::kInt ? INT32_MIN : 0) && value <= most) return static_cast<uint32_t>(value);
  throw IllegalArgumentException(fmt::format("property {} must be 0 to {}, not {}", propertyId, most, value));
}

}  // namespace

// Codes

MqttVersion mqttVersionOf(std::string_view name, int32_t level) {
  const auto version = static_cast<MqttVersion>(level);
  if (level >= 3 && level <= 5 && name == protocolName(version)) return version;
  throw MqttUnacceptableProtocolVersionException(
      fmt::format("'{}' at level {} is not MQTT 3.1, 3.1.1 or 5", printable(name.substr(0, 16)), level));
}

std::string_view nameOf(MqttMessageType type) {
  static constexpr std::string_view kNames[] = {"CONNECT",  "CONNACK", "PUBLISH",   "PUBACK",     "PUBREC",
                                                "PUBREL",   "PUBCOMP", "SUBSCRIBE", "SUBACK",     "UNSUBSCRIBE",
                                                "UNSUBACK", "PINGREQ", "PINGRESP",  "DISCONNECT", "AUTH"};
  return internal::isMqttCode(type) ? kNames[static_cast<size_t>(type) - 1] : "UNKNOWN";
}

std::string_view nameOf(MqttQoS qos) {
  static constexpr std::string_view kNames[] = {"AT_MOST_ONCE", "AT_LEAST_ONCE", "EXACTLY_ONCE"};
  return qos <= MqttQoS::kExactlyOnce ? kNames[static_cast<size_t>(qos)] : "FAILURE";
}

bool internal::isMqttCode(MqttMessageType code) {
  return isBetween(MqttMessageType::kConnect, MqttMessageType::kAuth, code);
}

bool internal::isMqttCode(MqttQoS code) { return code <= MqttQoS::kExactlyOnce || code == MqttQoS::kFailure; }

bool internal::isMqttCode(MqttConnectReturnCode code) {
  using enum MqttConnectReturnCode;
  return code <= kConnectionRefusedNotAuthorized ||
         isBetween(kConnectionRefusedUnspecifiedError, kConnectionRefusedBanned, code) ||
         isBetween(kConnectionRefusedPayloadFormatInvalid, kConnectionRefusedServerMoved, code) ||
         isAmong(code, {kConnectionRefusedBadAuthenticationMethod, kConnectionRefusedTopicNameInvalid,
                        kConnectionRefusedPacketTooLarge, kConnectionRefusedQuotaExceeded,
                        kConnectionRefusedConnectionRateExceeded});
}

bool internal::isMqttCode(MqttReasonCodes::Disconnect code) {
  using enum MqttReasonCodes::Disconnect;
  return isBetween(kUnspecifiedError, kImplementationSpecificError, code) ||
         isBetween(kKeepAliveTimeout, kTopicNameInvalid, code) ||
         isBetween(kReceiveMaximumExceeded, kWildcardSubscriptionsNotSupported, code) ||
         isAmong(code,
                 {kNormalDisconnect, kDisconnectWithWillMessage, kNotAuthorized, kServerBusy, kServerShuttingDown});
}

bool internal::isMqttCode(MqttReasonCodes::Auth code) {
  using enum MqttReasonCodes::Auth;
  return isAmong(code, {kSuccess, kContinueAuthentication, kReauthenticate});
}

bool internal::isMqttCode(MqttReasonCodes::PubAck code) {
  using enum MqttReasonCodes::PubAck;
  return isAmong(code,
                 {kSuccess, kNoMatchingSubscribers, kUnspecifiedError, kImplementationSpecificError, kNotAuthorized,
                  kTopicNameInvalid, kPacketIdentifierInUse, kQuotaExceeded, kPayloadFormatInvalid});
}

bool internal::isMqttCode(MqttReasonCodes::PubRel code) {
  using enum MqttReasonCodes::PubRel;
  return isAmong(code, {kSuccess, kPacketIdentifierNotFound});
}

bool internal::isMqttCode(MqttReasonCodes::SubAck code) {
  using enum MqttReasonCodes::SubAck;
  return isAmong(
      code, {kGrantedQos0, kGrantedQos1, kGrantedQos2, kUnspecifiedError, kImplementationSpecificError, kNotAuthorized,
             kTopicFilterInvalid, kPacketIdentifierInUse, kQuotaExceeded, kSharedSubscriptionsNotSupported,
             kSubscriptionIdentifiersNotSupported, kWildcardSubscriptionsNotSupported});
}

bool internal::isMqttCode(MqttReasonCodes::UnsubAck code) {
  using enum MqttReasonCodes::UnsubAck;
  return isAmong(code, {kSuccess, kNoSubscriptionExisted, kUnspecifiedError, kImplementationSpecificError,
                        kNotAuthorized, kTopicFilterInvalid, kPacketIdentifierInUse});
}

// Properties

MqttProperties::IntegerProperty::IntegerProperty(int32_t propertyId, int64_t value)
    : MqttProperty(checkedId(propertyId, Format::kByte, Format::kVarint, "an IntegerProperty")),
      value_(checkedValue(propertyId, value)) {}

MqttProperties::StringProperty::StringProperty(int32_t propertyId, std::string value)
    : MqttProperty(checkedId(propertyId, Format::kText, Format::kText, "a StringProperty")), value_(std::move(value)) {}

MqttProperties::BinaryProperty::BinaryProperty(int32_t propertyId, std::string value)
    : MqttProperty(checkedId(propertyId, Format::kBinary, Format::kBinary, "a BinaryProperty")),
      value_(std::move(value)) {}

std::string MqttProperties::IntegerProperty::toString() const {
  return fmt::format("IntegerProperty({}, {})", propertyId(), value_);
}

std::string MqttProperties::StringProperty::toString() const {
  return fmt::format("StringProperty({}, {})", propertyId(), printable(value_));
}

std::string MqttProperties::BinaryProperty::toString() const {
  return fmt::format("BinaryProperty({}, {} bytes)", propertyId(), value_.size());
}

std::string MqttProperties::UserProperty::toString() const {
  return fmt::format("UserProperty({}, {})", printable(value_.key), printable(value_.value));
}

std::string MqttProperties::UserProperties::toString() const {
  return fmt::format("UserProperties({})",
                     joined(values_, [](const StringPair& pair) { return printable(pair.key + "->" + pair.value); }));
}

MqttProperties& MqttProperties::add(Ref<MqttProperty> property) {
  if (!property) throw NullPointerException("a property must not be null");
  const int32_t id = property->propertyId();
  if (const auto* several = property.as<UserProperties>()) {
    for (const StringPair& pair : several->value()) all_.emplace_back(make<UserProperty>(pair.key, pair.value));
  } else if (mayRepeat(id)) {
    all_.push_back(std::move(property));
  } else {
    auto place = all_.begin();
    while (place != all_.end() && (*place)->propertyId() != id && !mayRepeat((*place)->propertyId())) ++place;
    if (place == all_.end() || (*place)->propertyId() != id) place = all_.emplace(place);
    *place = std::move(property);
  }
  return *this;
}

Ref<MqttProperties::MqttProperty> MqttProperties::getProperty(int32_t propertyId) const {
  std::vector<StringPair> pairs;
  for (const Ref<MqttProperty>& each : all_) {
    if (each->propertyId() != propertyId) {
      if (mayRepeat(each->propertyId()) && !mayRepeat(propertyId)) break;
    } else if (propertyId == kUserProperty) {
      pairs.push_back(each.cast<UserProperty>().value());
    } else {
      return each;
    }
  }
  return pairs.empty() ? nullptr : make<UserProperties>(std::move(pairs));
}

std::vector<Ref<MqttProperties::MqttProperty>> MqttProperties::getProperties(int32_t propertyId) const {
  std::vector<Ref<MqttProperty>> found = all_;
  std::erase_if(found, [propertyId](const Ref<MqttProperty>& each) { return each->propertyId() != propertyId; });
  return found;
}

std::vector<Ref<MqttProperties::MqttProperty>> MqttProperties::listAll() const {
  std::vector<Ref<MqttProperty>> list;
  for (const Ref<MqttProperty>& each : all_) {
    if (each->propertyId() != kUserProperty) list.push_back(each);
  }
  if (list.size() < all_.size()) list.push_back(getProperty(kUserProperty));
  return list;
}

int64_t MqttProperties::encodedSize() const {
  int64_t size = std::ssize(all_);  // Each identifier takes one byte.
  for (const Ref<MqttProperty>& each : all_) {
    const Format format = formatOf(each->propertyId());
    if (format == Format::kVarint) {
      size += internal::mqtt::varintSize(each.cast<IntegerProperty>().value());
    } else if (format == Format::kText) {
      size += 2 + std::ssize(each.cast<StringProperty>().value());
    } else if (format == Format::kBinary) {
      size += 2 + std::ssize(each.cast<BinaryProperty>().value());
    } else if (format == Format::kPair) {
      const StringPair& pair = each.cast<UserProperty>().value();
      size += 4 + std::ssize(pair.key) + std::ssize(pair.value);
    } else {
      size += static_cast<int64_t>(format);
    }
  }
  return size;
}

std::string MqttProperties::toString() const {
  return fmt::format("[{}]", joined(all_, [](const Ref<MqttProperty>& each) { return each->toString(); }));
}

// Headers

std::string MqttFixedHeader::toString() const {
  return fmt::format("MqttFixedHeader[messageType={}, isDup={}, qosLevel={}, isRetain={}, remainingLength={}]",
                     nameOf(messageType()), isDup(), nameOf(qosLevel()), isRetain(), remainingLength());
}

std::string MqttConnectVariableHeader::toString() const {
  return fmt::format(
      "MqttConnectVariableHeader[name={}, version={}, hasUserName={}, hasPassword={}, isWillRetain={}, willQos={}, "
      "isWillFlag={}, isCleanSession={}, keepAliveTimeSeconds={}, properties={}]",
      printable(name_), version_, hasUserName_, hasPassword_, willRetain_, willQos_, willFlag_, cleanSession_,
      keepAlive_, properties_);
}

std::string MqttConnAckVariableHeader::toString() const {
  return fmt::format("MqttConnAckVariableHeader[connectReturnCode={}, sessionPresent={}, properties={}]",
                     static_cast<int32_t>(code_), sessionPresent_, properties_);
}

std::string MqttPublishVariableHeader::toString() const {
  return fmt::format("MqttPublishVariableHeader[topicName={}, packetId={}, properties={}]", printable(topicName_),
                     packetId_, properties_);
}

MqttMessageIdVariableHeader::MqttMessageIdVariableHeader(int32_t messageId, uint8_t reasonCode,
                                                         MqttProperties properties)
    : properties_(std::move(properties)),
      messageId_(internal::checkInRange(1, UINT16_MAX, messageId, "messageId")),
      reasonCode_(reasonCode) {}

MqttMessageIdAndPropertiesVariableHeader MqttMessageIdVariableHeader::withEmptyProperties() const {
  return {messageId_, {}};
}

std::string MqttMessageIdVariableHeader::toString() const {
  return fmt::format("{}[messageId={}, reasonCode={}, properties={}]", internal::simpleTypeName(typeid(*this)),
                     messageId_, reasonCode_, properties_);
}

std::string MqttReasonCodeAndPropertiesVariableHeader::toString() const {
  return fmt::format("MqttReasonCodeAndPropertiesVariableHeader[reasonCode={}, properties={}]", reasonCode_,
                     properties_);
}

// Payloads

std::string MqttConnectPayload::toString() const {
  return fmt::format("MqttConnectPayload[clientIdentifier={}, willProperties={}, willTopic={}, userName={}]",
                     printable(clientIdentifier_), willProperties_, printable(willTopic_.value_or("null")),
                     printable(userName_.value_or("null")));
}

std::string MqttSubscriptionOption::toString() const {
  return fmt::format("SubscriptionOption[qos={}, noLocal={}, retainAsPublished={}, retainHandling={}]", nameOf(qos_),
                     noLocal_, retainAsPublished_, static_cast<int32_t>(retainHandling_));
}

std::string MqttTopicSubscription::toString() const {
  return fmt::format("MqttTopicSubscription[topicFilter={}, option={}]", printable(topicFilter_), option_);
}

std::string MqttSubscribePayload::toString() const {
  return fmt::format("MqttSubscribePayload[{}]",
                     joined(subscriptions_, [](const MqttTopicSubscription& each) { return each.toString(); }));
}

std::string MqttUnsubscribePayload::toString() const {
  return fmt::format("MqttUnsubscribePayload[{}]", joined(topics_, printable));
}

MqttSubAckPayload::MqttSubAckPayload(const std::vector<int32_t>& reasonCodes)
    : codes_(codesOf<MqttReasonCodes::SubAck>(reasonCodes)) {}

std::vector<int32_t> MqttSubAckPayload::reasonCodes() const { return numbersOf(codes_); }

std::vector<int32_t> MqttSubAckPayload::grantedQoSLevels() const {
  std::vector<int32_t> levels = reasonCodes();
  for (int32_t& level : levels) level = std::min(level, static_cast<int32_t>(MqttQoS::kFailure));
  return levels;
}

std::string MqttSubAckPayload::toString() const {
  return fmt::format("MqttSubAckPayload[{}]", numbersIn(reasonCodes()));
}

MqttUnsubAckPayload::MqttUnsubAckPayload(const std::vector<int32_t>& reasonCodes)
    : codes_(codesOf<MqttReasonCodes::UnsubAck>(reasonCodes)) {}

std::vector<int32_t> MqttUnsubAckPayload::unsubscribeReasonCodes() const { return numbersOf(codes_); }

std::string MqttUnsubAckPayload::toString() const {
  return fmt::format("MqttUnsubAckPayload[{}]", numbersIn(unsubscribeReasonCodes()));
}

// Messages

MqttAnyVariableHeader::MqttAnyVariableHeader(Message header) : isPublish_(header.is<MqttPublishVariableHeader>()) {
  if (isPublish_) publish_ = header.take<MqttPublishVariableHeader>();
  other_ = std::move(header);
}

Ref<MqttMessage> MqttMessage::pingReq() { return make<MqttMessage>(MqttFixedHeader(MqttMessageType::kPingreq)); }
Ref<MqttMessage> MqttMessage::pingResp() { return make<MqttMessage>(MqttFixedHeader(MqttMessageType::kPingresp)); }
Ref<MqttMessage> MqttMessage::disconnect() { return make<MqttMessage>(MqttFixedHeader(MqttMessageType::kDisconnect)); }

void MqttMessage::failWithoutFixedHeader() const {
  throw NullPointerException("the MQTT message has no fixed header; test its decoderResult()", decoderResult_.cause());
}

std::string MqttMessage::toString() const {
  return fmt::format("{}[fixedHeader={}, variableHeader={}, payload={}{}]", internal::simpleTypeName(typeid(*this)),
                     fixedHeader_ ? fixedHeader_->toString() : "null", variableHeader_.toString(), payload_.toString(),
                     decoderResult_.isFailure() ? ", " + decoderResult_.toString() : "");
}

MqttConnectMessage::MqttConnectMessage(MqttFixedHeader fixedHeader, MqttConnectVariableHeader variableHeader,
                                       MqttConnectPayload payload)
    : MqttMessage(fixedHeader, std::move(variableHeader), std::move(payload)) {}

const MqttConnectVariableHeader& MqttConnectMessage::variableHeader() const {
  return MqttMessage::variableHeader().cast<MqttConnectVariableHeader>();
}

const MqttConnectPayload& MqttConnectMessage::payload() const {
  return MqttMessage::payload().cast<MqttConnectPayload>();
}

MqttConnAckMessage::MqttConnAckMessage(MqttFixedHeader fixedHeader, MqttConnAckVariableHeader variableHeader)
    : MqttMessage(fixedHeader, std::move(variableHeader)) {}

const MqttConnAckVariableHeader& MqttConnAckMessage::variableHeader() const {
  return MqttMessage::variableHeader().cast<MqttConnAckVariableHeader>();
}

MqttPublishMessage::MqttPublishMessage(MqttFixedHeader fixedHeader, MqttPublishVariableHeader variableHeader,
                                       ByteBuf payload)
    : MqttMessage(fixedHeader, std::move(variableHeader), std::move(payload)) {}

void MqttPublishMessage::deallocate() noexcept {
  if (!internal::mqtt::PublishRecycler::takeBack(*this)) delete this;
}

Ref<ByteBufHolder> MqttPublishMessage::replace(ByteBuf content) const {
  return make<MqttPublishMessage>(fixedHeader(), variableHeader(), std::move(content));
}

MqttPubAckMessage::MqttPubAckMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader)
    : MqttMessage(fixedHeader,
                  MqttPubReplyMessageVariableHeader(variableHeader.messageId(), variableHeader.reasonCode(),
                                                    variableHeader.properties())) {}

const MqttPubReplyMessageVariableHeader& MqttPubAckMessage::variableHeader() const {
  return MqttMessage::variableHeader().cast<MqttPubReplyMessageVariableHeader>();
}

internal::MqttSubscriptionMessage::MqttSubscriptionMessage(MqttFixedHeader fixedHeader,
                                                           const MqttMessageIdVariableHeader& header, Message payload)
    : MqttMessage(fixedHeader, MqttMessageIdAndPropertiesVariableHeader(header.messageId(), header.properties()),
                  std::move(payload)) {}

const MqttMessageIdAndPropertiesVariableHeader& internal::MqttSubscriptionMessage::variableHeader() const {
  return MqttMessage::variableHeader().cast<MqttMessageIdAndPropertiesVariableHeader>();
}

MqttSubscribeMessage::MqttSubscribeMessage(MqttFixedHeader fixedHeader,
                                           const MqttMessageIdVariableHeader& variableHeader,
                                           MqttSubscribePayload payload)
    : MqttSubscriptionMessage(fixedHeader, variableHeader, std::move(payload)) {}

const MqttSubscribePayload& MqttSubscribeMessage::payload() const {
  return MqttMessage::payload().cast<MqttSubscribePayload>();
}

MqttSubAckMessage::MqttSubAckMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader,
                                     MqttSubAckPayload payload)
    : MqttSubscriptionMessage(fixedHeader, variableHeader, std::move(payload)) {}

const MqttSubAckPayload& MqttSubAckMessage::payload() const { return MqttMessage::payload().cast<MqttSubAckPayload>(); }

MqttUnsubscribeMessage::MqttUnsubscribeMessage(MqttFixedHeader fixedHeader,
                                               const MqttMessageIdVariableHeader& variableHeader,
                                               MqttUnsubscribePayload payload)
    : MqttSubscriptionMessage(fixedHeader, variableHeader, std::move(payload)) {}

const MqttUnsubscribePayload& MqttUnsubscribeMessage::payload() const {
  return MqttMessage::payload().cast<MqttUnsubscribePayload>();
}

MqttUnsubAckMessage::MqttUnsubAckMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader,
                                         MqttUnsubAckPayload payload)
    : MqttSubscriptionMessage(fixedHeader, variableHeader, std::move(payload)) {}

const MqttUnsubAckPayload& MqttUnsubAckMessage::payload() const {
  return MqttMessage::payload().cast<MqttUnsubAckPayload>();
}

Ref<MqttMessage> MqttMessageFactory::newMessage(MqttFixedHeader fixedHeader, Message variableHeader, Message payload) {
  const auto id = [&]() -> const auto& { return variableHeader.cast<MqttMessageIdVariableHeader>(); };
  switch (fixedHeader.messageType()) {
    case MqttMessageType::kConnect:
      return make<MqttConnectMessage>(fixedHeader, variableHeader.take<MqttConnectVariableHeader>(),
                                      payload.take<MqttConnectPayload>());
    case MqttMessageType::kConnack:
      return make<MqttConnAckMessage>(fixedHeader, variableHeader.take<MqttConnAckVariableHeader>());
    case MqttMessageType::kPublish:
      return make<MqttPublishMessage>(fixedHeader, variableHeader.take<MqttPublishVariableHeader>(),
                                      payload.take<ByteBuf>());
    case MqttMessageType::kPuback:
      return make<MqttPubAckMessage>(fixedHeader, id());
    case MqttMessageType::kSubscribe:
      return make<MqttSubscribeMessage>(fixedHeader, id(), payload.take<MqttSubscribePayload>());
    case MqttMessageType::kSuback:
      return make<MqttSubAckMessage>(fixedHeader, id(), payload.take<MqttSubAckPayload>());
    case MqttMessageType::kUnsubscribe:
      return make<MqttUnsubscribeMessage>(fixedHeader, id(), payload.take<MqttUnsubscribePayload>());
    case MqttMessageType::kUnsuback:
      return make<MqttUnsubAckMessage>(fixedHeader, id(),
                                       payload ? payload.take<MqttUnsubAckPayload>() : MqttUnsubAckPayload());
    default:
      return make<MqttMessage>(fixedHeader, std::move(variableHeader));
  }
}

Ref<MqttMessage> MqttMessageFactory::newInvalidMessage(std::optional<MqttFixedHeader> fixedHeader,
                                                       Message variableHeader, Throwable cause) {
  return make<MqttMessage>(fixedHeader, std::move(variableHeader), Message(), DecoderResult::failure(std::move(cause)));
}

}  // namespace netty
