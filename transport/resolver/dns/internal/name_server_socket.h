// NameServerSocket is what c-ares takes for a non-blocking socket. It is the only handler of one of our own channels,
// which is why the resolver runs on every transport. Internal, and for the resolver's loop.
//
// c-ares must not be re-entered, so the calls that it makes touch only this object's queues. sync() acts on them later.
#pragma once

#include <sys/types.h>

#include <deque>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "netty_cpp/transport/channel_inbound_handler_adapter.h"
#include "netty_cpp/transport/resolver/dns/internal/dns_settings.h"

namespace netty::internal {

class NameServerSocket final : public ChannelInboundHandlerAdapter {
 public:
  // `wake` is called when there is something new for receive() or sync(), and is dropped when the socket has closed.
  NameServerSocket(bool isStream, std::function<void()> wake) : isStream_(isStream), wake_(std::move(wake)) {}

  // These are for c-ares. receive() sets errno as recv() does.
  void send(ByteBuf bytes) { output_.push_back(std::move(bytes)); }
  ssize_t receive(std::span<std::byte> room);
  void markClosed() { isClosed_ = true; }

  bool isClosed() const { return isClosed_; }
  // Whether receive() has bytes or a failure to report.
  bool isReadable() const { return !isClosed_ && (!input_.empty() || (failure_ && !reportedFailure_)); }
  int64_t receives() const { return receives_; }
  const Throwable& failure() const { return failure_; }
  // Opens the channel, writes to it or closes it, as far as that is due.
  void sync(const DnsSettings& settings, const InetSocketAddress& server);

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { fail(cause); }

 private:
  void open(const DnsSettings& settings, const InetSocketAddress& server);
  void fail(const Throwable& cause);
  void wake() const;

  const bool isStream_;
  std::function<void()> wake_;
  Ref<Channel> channel_;
  std::deque<ByteBuf> input_;
  std::deque<ByteBuf> output_;
  Throwable failure_;
  int64_t receives_ = 0;
  bool isConnected_ = false;
  bool reportedFailure_ = false;
  bool isClosed_ = false;
};

}  // namespace netty::internal
