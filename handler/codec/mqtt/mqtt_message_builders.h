// MqttMessageBuilders makes MQTT's packets without naming their headers.
//
//   ctx.writeAndFlush(MqttMessageBuilders::publish().topicName("a/b").payload(std::move(bytes)).build());
//
// A builder is a value, and may build several times. build() throws IllegalArgumentException if its packet always needs
// an identifier and none of 1 to 65535 has been given.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_messages.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace internal {

template <class Self>
class MqttBuilder {
 public:
  Self& properties(MqttProperties properties) { return set(properties_, std::move(properties)); }

 protected:
  template <class Field, class Value>
  Self& set(Field& field, Value&& value) {
    field = std::forward<Value>(value);
    return static_cast<Self&>(*this);
  }

  MqttProperties properties_;
};

// Builds DISCONNECT or AUTH.
template <MqttMessageType kType, class Code>
class MqttReasonBuilder : public MqttBuilder<MqttReasonBuilder<kType, Code>> {
 public:
  MqttReasonBuilder& reasonCode(uint8_t code) { return this->set(code_, code); }
  MqttReasonBuilder& reasonCode(Code code) { return reasonCode(static_cast<uint8_t>(code)); }
  Ref<MqttMessage> build() const {
    return make<MqttMessage>(MqttFixedHeader(kType),
                             MqttReasonCodeAndPropertiesVariableHeader(code_, this->properties_));
  }

 private:
  uint8_t code_ = 0;
};

}  // namespace internal

class MqttMessageBuilders {
 public:
  MqttMessageBuilders() = delete;

  class ConnectBuilder : public internal::MqttBuilder<ConnectBuilder> {
   public:
    ConnectBuilder& protocolVersion(MqttVersion version) { return set(version_, version); }
    ConnectBuilder& clientId(std::string clientId) { return set(clientId_, std::move(clientId)); }
    ConnectBuilder& cleanSession(bool cleanSession) { return set(cleanSession_, cleanSession); }
    ConnectBuilder& keepAlive(InSeconds<int32_t> seconds) { return set(keepAlive_, int32_t{seconds}); }
    ConnectBuilder& willFlag(bool willFlag) { return set(willFlag_, willFlag); }
    ConnectBuilder& willQoS(MqttQoS qos) { return set(willQos_, qos); }
    ConnectBuilder& willTopic(std::optional<std::string> topic) { return set(willTopic_, std::move(topic)); }
    ConnectBuilder& willMessage(std::optional<std::string> bytes) { return set(willMessage_, std::move(bytes)); }
    ConnectBuilder& willRetain(bool willRetain) { return set(willRetain_, willRetain); }
    ConnectBuilder& willProperties(MqttProperties properties) { return set(willProperties_, std::move(properties)); }
    ConnectBuilder& hasUser(bool value) { return set(hasUser_, value); }
    ConnectBuilder& hasPassword(bool value) { return set(hasPassword_, value); }
    ConnectBuilder& username(std::optional<std::string> name) {
      hasUser_ = name.has_value();
      return set(username_, std::move(name));
    }
    ConnectBuilder& password(std::optional<std::string> bytes) {
      hasPassword_ = bytes.has_value();
      return set(password_, std::move(bytes));
    }
    Ref<MqttConnectMessage> build() const {
      return make<MqttConnectMessage>(
          MqttFixedHeader(MqttMessageType::kConnect),
          MqttConnectVariableHeader(std::string(protocolName(version_)), static_cast<int32_t>(version_), hasUser_,
                                    hasPassword_, willRetain_, static_cast<int32_t>(willQos_), willFlag_, cleanSession_,
                                    keepAlive_, properties_),
          MqttConnectPayload(clientId_, willProperties_, willTopic_, willMessage_, username_, password_));
    }

   private:
    std::string clientId_;
    std::optional<std::string> willTopic_, willMessage_, username_, password_;
    MqttProperties willProperties_;
    int32_t keepAlive_ = 0;
    MqttVersion version_ = MqttVersion::kMqtt311;
    MqttQoS willQos_ = MqttQoS::kAtMostOnce;
    bool cleanSession_ = false, willFlag_ = false, willRetain_ = false, hasUser_ = false, hasPassword_ = false;
  };

  // As in Netty, it says that retained messages are not available, unless it is told otherwise. Its setters throw
  // IllegalArgumentException for a value that the property cannot have.
  class ConnAckPropertiesBuilder {
    using Self = ConnAckPropertiesBuilder;
    using P = MqttProperties;

   public:
    ConnAckPropertiesBuilder() { retainAvailable(false).topicAliasMaximum(0); }

    Self& sessionExpiryInterval(InSeconds<int64_t> seconds) { return number(P::kSessionExpiryInterval, seconds); }
    Self& receiveMaximum(int32_t value) {
      return number(P::kReceiveMaximum, internal::checkAtLeast(1, value, "receiveMaximum"));
    }
    Self& maximumQos(int32_t value) {
      return number(P::kMaximumQos, internal::checkInRange(0, 1, value, "maximumQos"));
    }
    Self& retainAvailable(bool value) { return number(P::kRetainAvailable, value); }
    Self& maximumPacketSize(int64_t size) {
      return number(P::kMaximumPacketSize, internal::checkAtLeast(1, size, "maximumPacketSize"));
    }
    Self& assignedClientId(std::string id) { return text(P::kAssignedClientIdentifier, std::move(id)); }
    Self& topicAliasMaximum(int32_t value) { return number(P::kTopicAliasMaximum, value); }
    Self& reasonString(std::string reason) { return text(P::kReasonString, std::move(reason)); }
    Self& userProperty(std::string name, std::string value) {
      return add(make<P::UserProperty>(std::move(name), std::move(value)));
    }
    Self& wildcardSubscriptionAvailable(bool value) { return number(P::kWildcardSubscriptionAvailable, value); }
    Self& subscriptionIdentifiersAvailable(bool value) { return number(P::kSubscriptionIdentifierAvailable, value); }
    Self& sharedSubscriptionAvailable(bool value) { return number(P::kSharedSubscriptionAvailable, value); }
    Self& serverKeepAlive(InSeconds<int32_t> seconds) { return number(P::kServerKeepAlive, seconds); }
    Self& responseInformation(std::string value) { return text(P::kResponseInformation, std::move(value)); }
    Self& serverReference(std::string host) { return text(P::kServerReference, std::move(host)); }
    Self& authenticationMethod(std::string name) { return text(P::kAuthenticationMethod, std::move(name)); }
    Self& authenticationData(std::string bytes) {
      return add(make<P::BinaryProperty>(P::kAuthenticationData, std::move(bytes)));
    }
    MqttProperties build() const { return properties_; }

   private:
    Self& number(int32_t id, int64_t value) { return add(make<P::IntegerProperty>(id, value)); }
    Self& text(int32_t id, std::string value) { return add(make<P::StringProperty>(id, std::move(value))); }
    Self& add(Ref<P::MqttProperty> property) {
      properties_.add(std::move(property));
      return *this;
    }

    MqttProperties properties_;
  };

  class ConnAckBuilder : public internal::MqttBuilder<ConnAckBuilder> {
   public:
    ConnAckBuilder& returnCode(MqttConnectReturnCode code) { return set(code_, code); }
    ConnAckBuilder& sessionPresent(bool sessionPresent) { return set(sessionPresent_, sessionPresent); }
    using MqttBuilder::properties;
    // What such calls set is used in place of any MqttProperties.
    ConnAckBuilder& properties(std::invocable<ConnAckPropertiesBuilder&> auto&& initializer) {
      initializer(built_ ? *built_ : built_.emplace());
      return *this;
    }
    // Throws IllegalStateException without a return code, rather than accept a client by default.
    Ref<MqttConnAckMessage> build() const {
      if (!code_) throw IllegalStateException("a CONNACK needs a returnCode()");
      return make<MqttConnAckMessage>(
          MqttFixedHeader(MqttMessageType::kConnack),
          MqttConnAckVariableHeader(*code_, sessionPresent_, built_ ? built_->build() : properties_));
    }

   private:
    std::optional<ConnAckPropertiesBuilder> built_;
    std::optional<MqttConnectReturnCode> code_;
    bool sessionPresent_ = false;
  };

  // It can be moved but not copied. Its messages share the payload's bytes.
  class PublishBuilder : public internal::MqttBuilder<PublishBuilder> {
   public:
    PublishBuilder& topicName(std::string topic) { return set(topic_, std::move(topic)); }
    PublishBuilder& retained(bool retained) { return set(retained_, retained); }
    PublishBuilder& qos(MqttQoS qos) { return set(qos_, qos); }
    PublishBuilder& payload(ByteBuf payload) { return set(payload_, std::move(payload)); }
    PublishBuilder& messageId(int32_t messageId) { return set(id_, messageId); }
    Ref<MqttPublishMessage> build() const {
      return make<MqttPublishMessage>(MqttFixedHeader(MqttMessageType::kPublish, false, qos_, retained_, 0),
                                      MqttPublishVariableHeader(topic_, id_, properties_), payload_.duplicate());
    }

   private:
    std::string topic_;
    ByteBuf payload_ = Unpooled::emptyBuffer();
    int32_t id_ = 0;
    MqttQoS qos_ = MqttQoS::kAtMostOnce;
    bool retained_ = false;
  };

  class PubAckBuilder : public internal::MqttBuilder<PubAckBuilder> {
   public:
    PubAckBuilder& packetId(int32_t packetId) { return set(id_, packetId); }
    PubAckBuilder& reasonCode(uint8_t code) { return set(code_, code); }
    PubAckBuilder& reasonCode(MqttReasonCodes::PubAck code) { return reasonCode(static_cast<uint8_t>(code)); }
    Ref<MqttPubAckMessage> build() const {
      return make<MqttPubAckMessage>(MqttFixedHeader(MqttMessageType::kPuback),
                                     MqttPubReplyMessageVariableHeader(id_, code_, properties_));
    }

   private:
    int32_t id_ = 0;
    uint8_t code_ = 0;
  };

  class SubscribeBuilder : public internal::MqttBuilder<SubscribeBuilder> {
   public:
    SubscribeBuilder& messageId(int32_t messageId) { return set(id_, messageId); }
    SubscribeBuilder& addSubscription(MqttQoS qos, std::string topic) {
      return addSubscription(std::move(topic), MqttSubscriptionOption::onlyFromQos(qos));
    }
    SubscribeBuilder& addSubscription(std::string topic, MqttSubscriptionOption option) {
      subscriptions_.emplace_back(std::move(topic), option);
      return *this;
    }
    Ref<MqttSubscribeMessage> build() const {
      return make<MqttSubscribeMessage>(MqttFixedHeader(MqttMessageType::kSubscribe),
                                        MqttMessageIdAndPropertiesVariableHeader(id_, properties_),
                                        MqttSubscribePayload(subscriptions_));
    }

   private:
    std::vector<MqttTopicSubscription> subscriptions_;
    int32_t id_ = 0;
  };

  class SubAckBuilder : public internal::MqttBuilder<SubAckBuilder> {
   public:
    SubAckBuilder& packetId(int32_t packetId) { return set(id_, packetId); }
    SubAckBuilder& addGrantedQos(MqttQoS qos) { return addGrantedQoses({qos}); }
    SubAckBuilder& addGrantedQoses(std::initializer_list<MqttQoS> qoses) {
      for (const MqttQoS qos : qoses) codes_.push_back(static_cast<int32_t>(qos));
      return *this;
    }
    Ref<MqttSubAckMessage> build() const {
      return make<MqttSubAckMessage>(MqttFixedHeader(MqttMessageType::kSuback),
                                     MqttMessageIdAndPropertiesVariableHeader(id_, properties_),
                                     MqttSubAckPayload(codes_));
    }

   private:
    std::vector<int32_t> codes_;
    int32_t id_ = 0;
  };

  class UnsubscribeBuilder : public internal::MqttBuilder<UnsubscribeBuilder> {
   public:
    UnsubscribeBuilder& messageId(int32_t messageId) { return set(id_, messageId); }
    UnsubscribeBuilder& addTopicFilter(std::string topic) {
      filters_.push_back(std::move(topic));
      return *this;
    }
    Ref<MqttUnsubscribeMessage> build() const {
      return make<MqttUnsubscribeMessage>(MqttFixedHeader(MqttMessageType::kUnsubscribe),
                                          MqttMessageIdAndPropertiesVariableHeader(id_, properties_),
                                          MqttUnsubscribePayload(filters_));
    }

   private:
    std::vector<std::string> filters_;
    int32_t id_ = 0;
  };

  class UnsubAckBuilder : public internal::MqttBuilder<UnsubAckBuilder> {
   public:
    UnsubAckBuilder& packetId(int32_t packetId) { return set(id_, packetId); }
    UnsubAckBuilder& addReasonCode(int32_t code) { return addReasonCodes({code}); }
    UnsubAckBuilder& addReasonCode(MqttReasonCodes::UnsubAck code) { return addReasonCode(static_cast<int32_t>(code)); }
    UnsubAckBuilder& addReasonCodes(std::initializer_list<int32_t> codes) {
      for (const int32_t code : codes) codes_.push_back(code);
      return *this;
    }
    Ref<MqttUnsubAckMessage> build() const {
      return make<MqttUnsubAckMessage>(MqttFixedHeader(MqttMessageType::kUnsuback),
                                       MqttMessageIdAndPropertiesVariableHeader(id_, properties_),
                                       MqttUnsubAckPayload(codes_));
    }

   private:
    std::vector<int32_t> codes_;
    int32_t id_ = 0;
  };

  using DisconnectBuilder = internal::MqttReasonBuilder<MqttMessageType::kDisconnect, MqttReasonCodes::Disconnect>;
  using AuthBuilder = internal::MqttReasonBuilder<MqttMessageType::kAuth, MqttReasonCodes::Auth>;

  static ConnectBuilder connect() { return {}; }
  static ConnAckBuilder connAck() { return {}; }
  static PublishBuilder publish() { return {}; }
  static PubAckBuilder pubAck() { return {}; }
  static SubscribeBuilder subscribe() { return {}; }
  static SubAckBuilder subAck() { return {}; }
  static UnsubscribeBuilder unsubscribe() { return {}; }
  static UnsubAckBuilder unsubAck() { return {}; }
  static DisconnectBuilder disconnect() { return {}; }
  static AuthBuilder auth() { return {}; }
};

}  // namespace netty
