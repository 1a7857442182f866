// MQTT's numbered constants, and its exceptions. An enumerator's value is its number on the wire.
//
//   const MqttQoS qos = mqttValueOf<MqttQoS>(header.willQos());
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/codec_exceptions.h"

namespace netty {

class MqttIdentifierRejectedException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

class MqttUnacceptableProtocolVersionException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

struct MqttConstant {
  static constexpr int32_t kDefaultMaxBytesInMessage = 8092;
  // These two hold only in version 3.1.
  static constexpr int32_t kMinClientIdLength = 1;
  static constexpr int32_t kDefaultMaxClientIdLength = 23;
};

enum class MqttVersion : uint8_t { kMqtt31 = 3, kMqtt311 = 4, kMqtt5 = 5 };

constexpr std::string_view protocolName(MqttVersion version) {
  return version == MqttVersion::kMqtt31 ? "MQIsdp" : "MQTT";
}
// Throws MqttUnacceptableProtocolVersionException unless the two name one of the versions.
MqttVersion mqttVersionOf(std::string_view name, int32_t level);

enum class MqttMessageType : uint8_t {
  kConnect = 1,
  kConnack,
  kPublish,
  kPuback,
  kPubrec,
  kPubrel,
  kPubcomp,
  kSubscribe,
  kSuback,
  kUnsubscribe,
  kUnsuback,
  kPingreq,
  kPingresp,
  kDisconnect,
  kAuth,
};

// kFailure stands only in a SUBACK.
enum class MqttQoS : uint8_t { kAtMostOnce, kAtLeastOnce, kExactlyOnce, kFailure = 0x80 };

// Codes 1 to 5 belong to versions 3.1 and 3.1.1, and those from 0x80 to version 5.
enum class MqttConnectReturnCode : uint8_t {
  kConnectionAccepted,
  kConnectionRefusedUnacceptableProtocolVersion,
  kConnectionRefusedIdentifierRejected,
  kConnectionRefusedServerUnavailable,
  kConnectionRefusedBadUserNameOrPassword,
  kConnectionRefusedNotAuthorized,
  kConnectionRefusedUnspecifiedError = 0x80,
  kConnectionRefusedMalformedPacket,
  kConnectionRefusedProtocolError,
  kConnectionRefusedImplementationSpecific,
  kConnectionRefusedUnsupportedProtocolVersion,
  kConnectionRefusedClientIdentifierNotValid,
  kConnectionRefusedBadUsernameOrPassword,
  kConnectionRefusedNotAuthorized5,
  kConnectionRefusedServerUnavailable5,
  kConnectionRefusedServerBusy,
  kConnectionRefusedBanned,
  kConnectionRefusedBadAuthenticationMethod = 0x8C,
  kConnectionRefusedTopicNameInvalid = 0x90,
  kConnectionRefusedPacketTooLarge = 0x95,
  kConnectionRefusedQuotaExceeded = 0x97,
  kConnectionRefusedPayloadFormatInvalid = 0x99,
  kConnectionRefusedRetainNotSupported,
  kConnectionRefusedQosNotSupported,
  kConnectionRefusedUseAnotherServer,
  kConnectionRefusedServerMoved,
  kConnectionRefusedConnectionRateExceeded = 0x9F,
};

// The reason codes of version 5, by the packet that carries them.
struct MqttReasonCodes {
  enum class Disconnect : uint8_t {
    kNormalDisconnect,
    kDisconnectWithWillMessage = 0x04,
    kUnspecifiedError = 0x80,
    kMalformedPacket,
    kProtocolError,
    kImplementationSpecificError,
    kNotAuthorized = 0x87,
    kServerBusy = 0x89,
    kServerShuttingDown = 0x8B,
    kKeepAliveTimeout = 0x8D,
    kSessionTakenOver,
    kTopicFilterInvalid,
    kTopicNameInvalid,
    kReceiveMaximumExceeded = 0x93,
    kTopicAliasInvalid,
    kPacketTooLarge,
    kMessageRateTooHigh,
    kQuotaExceeded,
    kAdministrativeAction,
    kPayloadFormatInvalid,
    kRetainNotSupported,
    kQosNotSupported,
    kUseAnotherServer,
    kServerMoved,
    kSharedSubscriptionsNotSupported,
    kConnectionRateExceeded,
    kMaximumConnectTime,
    kSubscriptionIdentifiersNotSupported,
    kWildcardSubscriptionsNotSupported,
  };
  enum class Auth : uint8_t { kSuccess, kContinueAuthentication = 0x18, kReauthenticate };
  enum class PubAck : uint8_t {
    kSuccess,
    kNoMatchingSubscribers = 0x10,
    kUnspecifiedError = 0x80,
    kImplementationSpecificError = 0x83,
    kNotAuthorized = 0x87,
    kTopicNameInvalid = 0x90,
    kPacketIdentifierInUse,
    kQuotaExceeded = 0x97,
    kPayloadFormatInvalid = 0x99,
  };
  using PubRec = PubAck;
  enum class PubRel : uint8_t { kSuccess, kPacketIdentifierNotFound = 0x92 };
  using PubComp = PubRel;
  enum class SubAck : uint8_t {
    kGrantedQos0,
    kGrantedQos1,
    kGrantedQos2,
    kUnspecifiedError = 0x80,
    kImplementationSpecificError = 0x83,
    kNotAuthorized = 0x87,
    kTopicFilterInvalid = 0x8F,
    kPacketIdentifierInUse = 0x91,
    kQuotaExceeded = 0x97,
    kSharedSubscriptionsNotSupported = 0x9E,
    kSubscriptionIdentifiersNotSupported = 0xA1,
    kWildcardSubscriptionsNotSupported,
  };
  enum class UnsubAck : uint8_t {
    kSuccess,
    kNoSubscriptionExisted = 0x11,
    kUnspecifiedError = 0x80,
    kImplementationSpecificError = 0x83,
    kNotAuthorized = 0x87,
    kTopicFilterInvalid = 0x8F,
    kPacketIdentifierInUse = 0x91,
  };
};

// As in "PUBLISH" and "AT_LEAST_ONCE".
std::string_view nameOf(MqttMessageType type);
std::string_view nameOf(MqttQoS qos);

namespace internal {

// Whether the value is one of its type's enumerators.
bool isMqttCode(MqttMessageType code);
bool isMqttCode(MqttQoS code);
bool isMqttCode(MqttConnectReturnCode code);
bool isMqttCode(MqttReasonCodes::Disconnect code);
bool isMqttCode(MqttReasonCodes::Auth code);
bool isMqttCode(MqttReasonCodes::PubAck code);
bool isMqttCode(MqttReasonCodes::PubRel code);
bool isMqttCode(MqttReasonCodes::SubAck code);
bool isMqttCode(MqttReasonCodes::UnsubAck code);

}  // namespace internal

// Java's valueOf(): the enumerator with this number, which may be given as a signed byte. Throws
// IllegalArgumentException if there is none.
template <class Code>
Code mqttValueOf(int32_t number) {
  const auto code = static_cast<Code>(static_cast<uint8_t>(number));
  if (number >= INT8_MIN && number <= UINT8_MAX && internal::isMqttCode(code)) return code;
  throw IllegalArgumentException(std::to_string(number) + " is no " + internal::typeName(typeid(Code)));
}

}  // namespace netty
