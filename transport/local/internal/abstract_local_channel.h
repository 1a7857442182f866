// What LocalChannel and LocalServerChannel share: an address, and reading from an inbox.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/local/internal/local_inbox.h"

namespace netty::internal {

class AbstractLocalChannel : public AbstractChannel {
 public:
  ChannelConfig& config() override { return config_; }
  bool isOpen() const final { return state_ != State::kClosed; }
  bool isActive() const final { return state_ == State::kActive; }

 protected:
  explicit AbstractLocalChannel(Ref<Channel> parent = nullptr, Ref<LocalInbox> inbox = make<LocalInbox>());

  static LocalAddress asLocal(const SocketAddress& address);
  LocalInbox& inbox() const { return *inbox_; }
  void bindTo(const SocketAddress& address, Ref<LocalInbox> serverInbox);
  void activate() { state_ = State::kActive; }

  // The inbox calls this on the channel's loop after the peer has accepted, written, closed or made room.
  virtual void inboxChanged();
  // Turns what the inbox holds into what the pipeline gets.
  virtual Message unpack(Message msg) { return msg; }

  bool isCompatible(EventLoop& loop) const override;
  void doRegister() override { inbox_->attach(this); }
  void doDeregister() override { inbox_->attach(nullptr); }
  void doClose() override;
  void doBeginRead() override;
  bool doClearReadPending() override { return std::exchange(readPending_, false); }

 private:
  friend class LocalInbox;

  enum class State : uint8_t { kOpen, kActive, kClosed };

  const Ref<LocalInbox> inbox_;
  ChannelConfig config_{*this};
  std::optional<LocalAddress> bound_;
  std::atomic<State> state_ = State::kOpen;
  bool readPending_ = false;
};

}  // namespace netty::internal
