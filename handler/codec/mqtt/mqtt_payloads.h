// The payloads of MQTT's packets, but for that of PUBLISH, which is a ByteBuf. They are values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/mqtt/mqtt_codes.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_properties.h"

namespace netty {

// The flags of the variable header decide which of its parts are sent.
class MqttConnectPayload {
 public:
  using Part = std::optional<std::string>;

  MqttConnectPayload(std::string clientIdentifier, MqttProperties willProperties, Part willTopic, Part willMessage,
                     Part userName, Part password)
      : clientIdentifier_(std::move(clientIdentifier)),
        willProperties_(std::move(willProperties)),
        willTopic_(std::move(willTopic)),
        willMessage_(std::move(willMessage)),
        userName_(std::move(userName)),
        password_(std::move(password)) {}
  MqttConnectPayload(std::string clientIdentifier, Part willTopic, Part willMessage, Part userName, Part password)
      : MqttConnectPayload(std::move(clientIdentifier), {}, std::move(willTopic), std::move(willMessage),
                           std::move(userName), std::move(password)) {}

  const std::string& clientIdentifier() const { return clientIdentifier_; }
  const MqttProperties& willProperties() const { return willProperties_; }
  const Part& willTopic() const { return willTopic_; }
  const Part& willMessageInBytes() const { return willMessage_; }
  const Part& userName() const { return userName_; }
  const Part& passwordInBytes() const { return password_; }
  // It leaves out the password and the will's message.
  std::string toString() const;

 private:
  std::string clientIdentifier_;
  MqttProperties willProperties_;
  Part willTopic_;
  Part willMessage_;
  Part userName_;
  Part password_;
};

// Before version 5, only the QoS is sent.
class MqttSubscriptionOption {
 public:
  enum class RetainedHandlingPolicy : uint8_t {
    kSendAtSubscribe,
    kSendAtSubscribeIfNotYetExists,
    kDontSendAtSubscribe,
  };

  static MqttSubscriptionOption onlyFromQos(MqttQoS qos) {
    return {qos, false, false, RetainedHandlingPolicy::kSendAtSubscribe};
  }
  MqttSubscriptionOption(MqttQoS qos, bool noLocal, bool retainAsPublished, RetainedHandlingPolicy retainHandling)
      : qos_(qos), noLocal_(noLocal), retainAsPublished_(retainAsPublished), retainHandling_(retainHandling) {}

  MqttQoS qos() const { return qos_; }
  bool isNoLocal() const { return noLocal_; }
  bool isRetainAsPublished() const { return retainAsPublished_; }
  RetainedHandlingPolicy retainHandling() const { return retainHandling_; }
  bool operator==(const MqttSubscriptionOption&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const MqttSubscriptionOption& option) {
    return H::combine(std::move(state), option.qos_, option.noLocal_, option.retainAsPublished_,
                      option.retainHandling_);
  }
  std::string toString() const;

 private:
  MqttQoS qos_;
  bool noLocal_;
  bool retainAsPublished_;
  RetainedHandlingPolicy retainHandling_;
};

class MqttTopicSubscription {
 public:
  MqttTopicSubscription(std::string topicFilter, MqttSubscriptionOption option)
      : topicFilter_(std::move(topicFilter)), option_(option) {}
  MqttTopicSubscription(std::string topicFilter, MqttQoS qualityOfService)
      : MqttTopicSubscription(std::move(topicFilter), MqttSubscriptionOption::onlyFromQos(qualityOfService)) {}

  const std::string& topicFilter() const { return topicFilter_; }
  const std::string& topicName() const { return topicFilter_; }
  void setTopicFilter(std::string topicFilter) { topicFilter_ = std::move(topicFilter); }
  MqttQoS qualityOfService() const { return option_.qos(); }
  const MqttSubscriptionOption& option() const { return option_; }
  std::string toString() const;

 private:
  std::string topicFilter_;
  MqttSubscriptionOption option_;
};

class MqttSubscribePayload {
 public:
  explicit MqttSubscribePayload(std::vector<MqttTopicSubscription> topicSubscriptions)
      : subscriptions_(std::move(topicSubscriptions)) {}

  const std::vector<MqttTopicSubscription>& topicSubscriptions() const { return subscriptions_; }
  std::string toString() const;

 private:
  std::vector<MqttTopicSubscription> subscriptions_;
};

class MqttUnsubscribePayload {
 public:
  explicit MqttUnsubscribePayload(std::vector<std::string> topics) : topics_(std::move(topics)) {}

  const std::vector<std::string>& topics() const { return topics_; }
  std::string toString() const;

 private:
  std::vector<std::string> topics_;
};

// Before version 5, each refusal is sent as 0x80.
class MqttSubAckPayload {
 public:
  explicit MqttSubAckPayload(std::vector<MqttReasonCodes::SubAck> reasonCodes) : codes_(std::move(reasonCodes)) {}
  // Throws IllegalArgumentException for an unknown code.
  explicit MqttSubAckPayload(const std::vector<int32_t>& reasonCodes);

  const std::vector<MqttReasonCodes::SubAck>& typedReasonCodes() const { return codes_; }
  std::vector<int32_t> reasonCodes() const;
  // Each is 0, 1, 2 or, for any refusal, 0x80.
  std::vector<int32_t> grantedQoSLevels() const;
  std::string toString() const;

 private:
  std::vector<MqttReasonCodes::SubAck> codes_;
};

// Before version 5, it is not sent.
class MqttUnsubAckPayload {
 public:
  MqttUnsubAckPayload() = default;
  explicit MqttUnsubAckPayload(std::vector<MqttReasonCodes::UnsubAck> reasonCodes) : codes_(std::move(reasonCodes)) {}
  // Throws IllegalArgumentException for an unknown code.
  explicit MqttUnsubAckPayload(const std::vector<int32_t>& reasonCodes);

  const std::vector<MqttReasonCodes::UnsubAck>& typedReasonCodes() const { return codes_; }
  std::vector<int32_t> unsubscribeReasonCodes() const;
  std::string toString() const;

 private:
  std::vector<MqttReasonCodes::UnsubAck> codes_;
};

}  // namespace netty
