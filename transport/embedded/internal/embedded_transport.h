// The counted channel behind an EmbeddedChannel, and the one that its handlers see. Both of its ends are queues.
#pragma once

#include <cstdint>
#include <deque>

#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/embedded/internal/embedded_event_loop.h"

namespace netty::internal {

class EmbeddedTransport final : public AbstractChannel {
 public:
  explicit EmbeddedTransport(bool hasDisconnect) : hasDisconnect_(hasDisconnect) {}

  ChannelConfig& config() override { return config_; }
  ChannelMetadata metadata() const override { return ChannelMetadata(hasDisconnect_); }
  bool isOpen() const override { return state_ != State::kClosed; }
  bool isActive() const override { return state_ == State::kActive; }

  EmbeddedEventLoop& loop() const { return *loop_; }
  std::deque<Message>& inbound() { return inbound_; }
  std::deque<Message>& outbound() { return outbound_; }
  // Keeps the first exception, and logs those that come before it is taken.
  void recordException(const Throwable& cause);
  Throwable takeException() { return std::exchange(exception_, {}); }

 private:
  enum class State : uint8_t { kOpen, kActive, kClosed };

  bool isCompatible(EventLoop& loop) const override { return loop.is<EmbeddedEventLoop>(); }
  void doRegister() override;
  void doBind(const SocketAddress&) override {}
  bool doConnect(const SocketAddress&, const SocketAddress&) override { return true; }
  void doClose() override { state_ = State::kClosed; }
  void doBeginRead() override { loop_->runTasksAfterUnwinding(); }
  void filterOutboundMessage(Message&) override { loop_->runTasksAfterUnwinding(); }
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void onUnhandledInboundMessage(Message msg) override { inbound_.push_back(std::move(msg)); }
  void onUnhandledInboundException(const Throwable& cause) override { recordException(cause); }

  const Ref<EmbeddedEventLoop> loop_ = make<EmbeddedEventLoop>();
  ChannelConfig config_{*this};
  std::deque<Message> inbound_;
  std::deque<Message> outbound_;
  Throwable exception_;
  const bool hasDisconnect_;
  State state_ = State::kOpen;
};

}  // namespace netty::internal
