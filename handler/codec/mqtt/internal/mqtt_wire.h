// What MQTT's decoder, encoder and properties must agree on.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/mqtt/mqtt_codes.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_properties.h"
#include "netty_cpp/util/charset_util.h"

namespace netty {

class Channel;

namespace internal::mqtt {

constexpr int32_t kMaxVarint = (1 << 28) - 1;

constexpr int32_t varintSize(int64_t value) { return 1 + (value >= 1 << 7) + (value >= 1 << 14) + (value >= 1 << 21); }

// The bits of a CONNECT's flags, and of a subscription's options.
constexpr int32_t kReservedFlag = 0x01, kCleanSessionFlag = 0x02, kWillFlag = 0x04, kWillQosShift = 3;
constexpr int32_t kWillRetainFlag = 0x20, kPasswordFlag = 0x40, kUserNameFlag = 0x80;
constexpr int32_t kNoLocalFlag = 0x04, kRetainAsPublishedFlag = 0x08, kRetainHandlingShift = 4;

// The formats of numbers come first, and those of a fixed width have that width as their value.
enum class Format : uint8_t { kByte = 1, kShort = 2, kInt = 4, kVarint, kText, kBinary, kPair, kUnknown };

constexpr Format formatOf(int32_t propertyId) {
  using P = MqttProperties;
  switch (propertyId) {
    case P::kPayloadFormatIndicator:
    case P::kRequestProblemInformation:
    case P::kRequestResponseInformation:
    case P::kMaximumQos:
    case P::kRetainAvailable:
    case P::kWildcardSubscriptionAvailable:
    case P::kSubscriptionIdentifierAvailable:
    case P::kSharedSubscriptionAvailable:
      return Format::kByte;
    case P::kServerKeepAlive:
    case P::kReceiveMaximum:
    case P::kTopicAliasMaximum:
    case P::kTopicAlias:
      return Format::kShort;
    case P::kPublicationExpiryInterval:
    case P::kSessionExpiryInterval:
    case P::kWillDelayInterval:
    case P::kMaximumPacketSize:
      return Format::kInt;
    case P::kSubscriptionIdentifier:
      return Format::kVarint;
    case P::kContentType:
    case P::kResponseTopic:
    case P::kAssignedClientIdentifier:
    case P::kAuthenticationMethod:
    case P::kResponseInformation:
    case P::kServerReference:
    case P::kReasonString:
      return Format::kText;
    case P::kCorrelationData:
    case P::kAuthenticationData:
      return Format::kBinary;
    case P::kUserProperty:
      return Format::kPair;
    default:
      return Format::kUnknown;
  }
}

constexpr bool mayRepeat(int32_t propertyId) {
  return propertyId == MqttProperties::kUserProperty || propertyId == MqttProperties::kSubscriptionIdentifier;
}

// MQTT's strings are UTF-8 without U+0000.
inline bool isText(std::string_view bytes) {
  uint8_t seen = 0;
  for (const uint8_t byte : bytes) seen |= byte | (byte - 1);  // The top bit is set by NUL and by all but ASCII.
  return seen < 0x80 || (bytes.find('\0') == bytes.npos && CharsetUtil::isWellFormed(bytes, CharsetUtil::kUtf8));
}

// Version 3.1 counts the characters of a client's identifier, and the later ones take any.
inline bool isClientId(std::string_view text, MqttVersion version, int32_t maxLength) {
  if (version != MqttVersion::kMqtt31) return true;
  int32_t characters = 0;
  for (const uint8_t byte : text) characters += (byte & 0xC0) != 0x80;
  return characters >= MqttConstant::kMinClientIdLength && characters <= maxLength;
}

// The version of the last CONNECT that a channel has read or written. It is kept in an attribute, as an object of its
// own, so that the decoder can hold on to it and need not look it up for each packet.
struct ChannelVersion final : ReferenceCounted {
  static constexpr bool kOutlastsChannel = true;

  static Ref<ChannelVersion> of(Channel& channel);

  // The decoder and the encoder may be on different executors.
  std::atomic<MqttVersion> version = MqttVersion::kMqtt311;
};

}  // namespace internal::mqtt
}  // namespace netty
