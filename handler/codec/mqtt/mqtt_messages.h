// MQTT's packets. PUBREC, PUBREL, PUBCOMP, PINGREQ, PINGRESP, DISCONNECT and AUTH are plain MqttMessages, and so is
// malformed input. The other types have a subclass each. mqtt_message_builders.h has a shorter way to make them.
//
//   if (const auto* publish = msg.as<MqttPublishMessage>()) route(publish->variableHeader().topicName());
//
// They are counted and immutable, apart from the payload of a PUBLISH, so any thread may read them.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/handler/codec/decoder_result.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_headers.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_payloads.h"
#include "netty_cpp/transport/message.h"

namespace netty {

// Holds a variable header of any type, or none. Its methods are those of a Message.
class MqttAnyVariableHeader {
 public:
  explicit MqttAnyVariableHeader(Message header);
  MqttAnyVariableHeader(const MqttAnyVariableHeader&) = delete;

  explicit operator bool() const { return isPublish_ || other_; }
  template <class T>
  const T* as() const {
    if constexpr (std::same_as<T, MqttPublishVariableHeader>) {
      return isPublish_ ? &publish_ : nullptr;
    } else {
      return other_.as<T>();
    }
  }
  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }
  template <class T>
  const T& cast() const {
    const T* header = as<T>();
    if (header == nullptr) internal::throwBadCast(isPublish_ ? typeid(publish_) : other_.type(), typeid(T));
    return *header;
  }
  std::string toString() const { return isPublish_ ? publish_.toString() : other_.toString(); }

 private:
  friend class internal::mqtt::PublishRecycler;

  MqttPublishVariableHeader publish_ = {"", 0};  // It is kept inside, so that a decoder can fill it again.
  bool isPublish_;
  Message other_;
};

class MqttMessage : public virtual ReferenceCounted {
 public:
  // Java's constants. Each is a new object, so that threads share no count.
  static Ref<MqttMessage> pingReq();
  static Ref<MqttMessage> pingResp();
  static Ref<MqttMessage> disconnect();

  explicit MqttMessage(std::optional<MqttFixedHeader> fixedHeader, Message variableHeader = {}, Message payload = {},
                       DecoderResult decoderResult = {})
      : fixedHeader_(fixedHeader),
        variableHeader_(std::move(variableHeader)),
        payload_(std::move(payload)),
        decoderResult_(std::move(decoderResult)) {}

  // Only malformed input may have none, and fixedHeader() then throws NullPointerException.
  bool hasFixedHeader() const { return fixedHeader_.has_value(); }
  const MqttFixedHeader& fixedHeader() const {
    if (!fixedHeader_) failWithoutFixedHeader();
    return *fixedHeader_;
  }
  // These are null if the packet has none. Use them as in `variableHeader().cast<MqttMessageIdVariableHeader>()`.
  const MqttAnyVariableHeader& variableHeader() const { return variableHeader_; }
  const Message& payload() const { return payload_; }
  const DecoderResult& decoderResult() const { return decoderResult_; }

  std::string toString() const override;

 protected:
  Message& mutablePayload() { return payload_; }

 private:
  friend class internal::mqtt::PublishRecycler;

  [[noreturn]] void failWithoutFixedHeader() const;

  std::optional<MqttFixedHeader> fixedHeader_;
  MqttAnyVariableHeader variableHeader_;
  Message payload_;
  const DecoderResult decoderResult_;
};

class MqttConnectMessage final : public MqttMessage {
 public:
  MqttConnectMessage(MqttFixedHeader fixedHeader, MqttConnectVariableHeader variableHeader, MqttConnectPayload payload);

  const MqttConnectVariableHeader& variableHeader() const;
  const MqttConnectPayload& payload() const;
};

class MqttConnAckMessage final : public MqttMessage {
 public:
  MqttConnAckMessage(MqttFixedHeader fixedHeader, MqttConnAckVariableHeader variableHeader);

  const MqttConnAckVariableHeader& variableHeader() const;
};

// A decoded payload is a slice of the input, so keeping it keeps that whole buffer. Encoding moves none of its indexes.
class MqttPublishMessage final : public MqttMessage, public ByteBufHolder {
 public:
  MqttPublishMessage(MqttFixedHeader fixedHeader, MqttPublishVariableHeader variableHeader, ByteBuf payload);

  const MqttPublishVariableHeader& variableHeader() const {
    return MqttMessage::variableHeader().cast<MqttPublishVariableHeader>();
  }
  ByteBuf& payload() { return content(); }
  const ByteBuf& payload() const { return content(); }
  ByteBuf& content() override { return mutablePayload().cast<ByteBuf>(); }
  const ByteBuf& content() const override { return MqttMessage::payload().cast<ByteBuf>(); }
  Ref<ByteBufHolder> replace(ByteBuf content) const override;
  std::string toString() const override { return MqttMessage::toString(); }

 private:
  void deallocate() noexcept override;
};

class MqttPubAckMessage final : public MqttMessage {
 public:
  MqttPubAckMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader);

  const MqttPubReplyMessageVariableHeader& variableHeader() const;
};

namespace internal {

// What SUBSCRIBE, UNSUBSCRIBE and their answers share.
class MqttSubscriptionMessage : public MqttMessage {
 public:
  const MqttMessageIdAndPropertiesVariableHeader& variableHeader() const;
  const MqttMessageIdAndPropertiesVariableHeader& idAndPropertiesVariableHeader() const { return variableHeader(); }

 protected:
  MqttSubscriptionMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& header, Message payload);
};

}  // namespace internal

class MqttSubscribeMessage final : public internal::MqttSubscriptionMessage {
 public:
  MqttSubscribeMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader,
                       MqttSubscribePayload payload);

  const MqttSubscribePayload& payload() const;
};

class MqttSubAckMessage final : public internal::MqttSubscriptionMessage {
 public:
  MqttSubAckMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader,
                    MqttSubAckPayload payload);

  const MqttSubAckPayload& payload() const;
};

class MqttUnsubscribeMessage final : public internal::MqttSubscriptionMessage {
 public:
  MqttUnsubscribeMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader,
                         MqttUnsubscribePayload payload);

  const MqttUnsubscribePayload& payload() const;
};

class MqttUnsubAckMessage final : public internal::MqttSubscriptionMessage {
 public:
  MqttUnsubAckMessage(MqttFixedHeader fixedHeader, const MqttMessageIdVariableHeader& variableHeader,
                      MqttUnsubAckPayload payload = {});

  const MqttUnsubAckPayload& payload() const;
};

class MqttMessageFactory {
 public:
  MqttMessageFactory() = delete;

  // Makes the class that the fixed header calls for. Throws ClassCastException if a part is not of that class's type.
  static Ref<MqttMessage> newMessage(MqttFixedHeader fixedHeader, Message variableHeader, Message payload);
  static Ref<MqttMessage> newInvalidMessage(Throwable cause) {
    return newInvalidMessage(std::nullopt, {}, std::move(cause));
  }
  static Ref<MqttMessage> newInvalidMessage(std::optional<MqttFixedHeader> fixedHeader, Message variableHeader,
                                            Throwable cause);
};

}  // namespace netty
