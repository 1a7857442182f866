// The fixed header of an MQTT packet, and the variable header of each type. They are values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/mqtt/mqtt_codes.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_properties.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/durations.h"

namespace netty {
namespace internal::mqtt {

class PublishRecycler;

}  // namespace internal::mqtt

class MqttFixedHeader {
 public:
  // The encoder works out the length itself, and heeds the flags only in a PUBLISH.
  MqttFixedHeader(MqttMessageType messageType, bool isDup, MqttQoS qosLevel, bool isRetain, int32_t remainingLength)
      : bits_(uint64_t{static_cast<uint32_t>(remainingLength)} << 32 | uint64_t{isRetain} << 17 |
              uint64_t{isDup} << 16 | static_cast<uint64_t>(qosLevel) << 8 | static_cast<uint64_t>(messageType)) {}
  // With the flags that the type must have. A PUBLISH has none.
  explicit MqttFixedHeader(MqttMessageType messageType)
      : MqttFixedHeader(messageType, false, requiredQos(messageType), false, 0) {}

  MqttMessageType messageType() const { return static_cast<MqttMessageType>(bits_ & 0xFF); }
  bool isDup() const { return (bits_ >> 16 & 1) != 0; }
  MqttQoS qosLevel() const { return static_cast<MqttQoS>(bits_ >> 8 & 0xFF); }
  bool isRetain() const { return (bits_ >> 17 & 1) != 0; }
  int32_t remainingLength() const { return static_cast<int32_t>(bits_ >> 32); }
  std::string toString() const;

 private:
  static MqttQoS requiredQos(MqttMessageType type) {
    using enum MqttMessageType;
    return type == kPubrel || type == kSubscribe || type == kUnsubscribe ? MqttQoS::kAtLeastOnce : MqttQoS::kAtMostOnce;
  }

  // The fields share a word, because copying a header that has just been stored byte by byte stalls the processor.
  uint64_t bits_;
};

class MqttConnectVariableHeader {
 public:
  MqttConnectVariableHeader(std::string name, int32_t version, bool hasUserName, bool hasPassword, bool isWillRetain,
                            int32_t willQos, bool isWillFlag, bool isCleanSession,
                            InSeconds<int32_t> keepAliveTimeSeconds, MqttProperties properties = {})
      : name_(std::move(name)),
        properties_(std::move(properties)),
        version_(version),
        willQos_(willQos),
        keepAlive_(keepAliveTimeSeconds),
        hasUserName_(hasUserName),
        hasPassword_(hasPassword),
        willRetain_(isWillRetain),
        willFlag_(isWillFlag),
        cleanSession_(isCleanSession) {}

  const std::string& name() const { return name_; }
  int32_t version() const { return version_; }
  bool hasUserName() const { return hasUserName_; }
  bool hasPassword() const { return hasPassword_; }
  bool isWillRetain() const { return willRetain_; }
  int32_t willQos() const { return willQos_; }
  bool isWillFlag() const { return willFlag_; }
  bool isCleanSession() const { return cleanSession_; }
  int32_t keepAliveTimeSeconds() const { return keepAlive_; }
  const MqttProperties& properties() const { return properties_; }
  std::string toString() const;

 private:
  std::string name_;
  MqttProperties properties_;
  int32_t version_;
  int32_t willQos_;
  int32_t keepAlive_;
  bool hasUserName_;
  bool hasPassword_;
  bool willRetain_;
  bool willFlag_;
  bool cleanSession_;
};

class MqttConnAckVariableHeader {
 public:
  MqttConnAckVariableHeader(MqttConnectReturnCode connectReturnCode, bool sessionPresent,
                            MqttProperties properties = {})
      : properties_(std::move(properties)), code_(connectReturnCode), sessionPresent_(sessionPresent) {}

  MqttConnectReturnCode connectReturnCode() const { return code_; }
  bool isSessionPresent() const { return sessionPresent_; }
  const MqttProperties& properties() const { return properties_; }
  std::string toString() const;

 private:
  MqttProperties properties_;
  MqttConnectReturnCode code_;
  bool sessionPresent_;
};

class MqttPublishVariableHeader {
 public:
  MqttPublishVariableHeader(std::string_view topicName, int32_t packetId, MqttProperties properties = {})
      : topicName_(topicName), properties_(std::move(properties)), packetId_(packetId) {}

  // It is UTF-8, and converts to std::string_view. Unlike a std::string, it takes nothing from the heap.
  const AsciiString& topicName() const { return topicName_; }
  // At QoS 0 it is not sent, and is decoded as -1.
  int32_t packetId() const { return packetId_; }
  const MqttProperties& properties() const { return properties_; }
  std::string toString() const;

 private:
  friend class internal::mqtt::PublishRecycler;

  AsciiString topicName_;
  MqttProperties properties_;
  int32_t packetId_;
};

class MqttMessageIdAndPropertiesVariableHeader;

// It also holds what its subclasses add, so that a copy of one as this class loses nothing. The constructors throw
// IllegalArgumentException unless the identifier is 1 to 65535.
class MqttMessageIdVariableHeader {
 public:
  static MqttMessageIdVariableHeader from(int32_t messageId) { return {messageId, 0, {}}; }
  MqttMessageIdVariableHeader(const MqttMessageIdVariableHeader&) = default;
  MqttMessageIdVariableHeader(MqttMessageIdVariableHeader&&) = default;
  MqttMessageIdVariableHeader& operator=(const MqttMessageIdVariableHeader&) = default;
  MqttMessageIdVariableHeader& operator=(MqttMessageIdVariableHeader&&) = default;
  // A Message finds the base classes only of a polymorphic value.
  virtual ~MqttMessageIdVariableHeader() = default;

  int32_t messageId() const { return messageId_; }
  uint8_t reasonCode() const { return reasonCode_; }
  const MqttProperties& properties() const { return properties_; }
  MqttMessageIdAndPropertiesVariableHeader withEmptyProperties() const;
  std::string toString() const;

 protected:
  MqttMessageIdVariableHeader(int32_t messageId, uint8_t reasonCode, MqttProperties properties);

 private:
  MqttProperties properties_;
  int32_t messageId_;
  uint8_t reasonCode_;
};

// The header of SUBSCRIBE, SUBACK, UNSUBSCRIBE and UNSUBACK.
class MqttMessageIdAndPropertiesVariableHeader final : public MqttMessageIdVariableHeader {
 public:
  MqttMessageIdAndPropertiesVariableHeader(int32_t messageId, MqttProperties properties)
      : MqttMessageIdVariableHeader(messageId, 0, std::move(properties)) {}
};

// The header of PUBACK, PUBREC, PUBREL and PUBCOMP.
class MqttPubReplyMessageVariableHeader final : public MqttMessageIdVariableHeader {
 public:
  static constexpr uint8_t kReasonCodeOk = 0;

  MqttPubReplyMessageVariableHeader(int32_t messageId, uint8_t reasonCode, MqttProperties properties = {})
      : MqttMessageIdVariableHeader(messageId, reasonCode, std::move(properties)) {}
};

// The header of DISCONNECT and AUTH.
class MqttReasonCodeAndPropertiesVariableHeader {
 public:
  static constexpr uint8_t kReasonCodeOk = 0;

  explicit MqttReasonCodeAndPropertiesVariableHeader(uint8_t reasonCode, MqttProperties properties = {})
      : properties_(std::move(properties)), reasonCode_(reasonCode) {}

  uint8_t reasonCode() const { return reasonCode_; }
  const MqttProperties& properties() const { return properties_; }
  std::string toString() const;

 private:
  MqttProperties properties_;
  uint8_t reasonCode_;
};

}  // namespace netty
