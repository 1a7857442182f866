// PublishRecycler lets the packets of one read share one MqttPublishMessage. Most handlers drop a message before the
// next is decoded. Filling that message again spares building it, and the two locked instructions of a payload's slice.
//
// A recycler lives on the stack of the decoder's channelRead(), and recyclers may nest. It gets a message back only
// when the last Ref goes, on this thread, so a message that a handler keeps or hands over never changes.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/mqtt/mqtt_messages.h"

namespace netty::internal::mqtt {

class PublishRecycler {
 public:
  // The payload is the last `length` bytes that have been read from `input`.
  struct Payload {
    int32_t index() const { return input.readerIndex() - length; }

    const ByteBuf& input;
    int32_t length;
  };

  PublishRecycler() noexcept : outer_(std::exchange(current_, this)) {}
  PublishRecycler(const PublishRecycler&) = delete;
  ~PublishRecycler() {
    current_ = outer_;
    if (isBack_) delete lent_;
  }

  // Gives a message without properties. It also works where there is no recycler.
  [[gnu::always_inline]] static Ref<MqttPublishMessage> lend(MqttFixedHeader fixed, std::string_view topic,
                                                             int32_t packetId, Payload payload) {
    PublishRecycler* recycler = current_;
    if (recycler == nullptr || !recycler->isBack_) [[unlikely]]
      return lendNew(fixed, topic, packetId, payload);
    recycler->isBack_ = false;
    RefAccess::revive(*recycler->lent_);
    auto message = Ref<MqttPublishMessage>::adopt(recycler->lent_);
    message->fixedHeader_ = fixed;
    MqttPublishVariableHeader& header = message->variableHeader_.publish_;
    header.topicName_.assign(topic);
    header.packetId_ = packetId;
    if (!header.properties_.isEmpty()) [[unlikely]]
      setProperties(*message, {});
    message->content().assignSlice(payload.input, payload.index(), payload.length);
    return message;
  }

  // Only for a message that has just been lent.
  [[gnu::noinline]] static void setProperties(MqttPublishMessage& message, MqttProperties properties) {
    message.variableHeader_.publish_.properties_ = std::move(properties);
  }

  // For a message whose last Ref has gone. False if the caller must delete it.
  static bool takeBack(const MqttPublishMessage& message) noexcept {
    PublishRecycler* recycler = current_;
    if (recycler == nullptr || recycler->lent_ != &message) return false;
    recycler->isBack_ = true;
    return true;
  }

 private:
  [[gnu::noinline]] static Ref<MqttPublishMessage> lendNew(MqttFixedHeader fixed, std::string_view topic,
                                                           int32_t packetId, Payload payload) {
    auto message = make<MqttPublishMessage>(fixed, MqttPublishVariableHeader(topic, packetId),
                                            payload.input.slice(payload.index(), payload.length));
    if (current_ != nullptr) current_->lent_ = message.get();
    return message;
  }

  static inline constinit thread_local PublishRecycler* current_ = nullptr;

  PublishRecycler* const outer_;
  // Until it is back, it is only compared. If it dies elsewhere and another PUBLISH takes its address, that one serves.
  MqttPublishMessage* lent_ = nullptr;
  bool isBack_ = false;
};

}  // namespace netty::internal::mqtt
