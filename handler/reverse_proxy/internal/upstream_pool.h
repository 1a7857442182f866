// UpstreamPool, one loop's connections to one upstream, and UpstreamLink, the last handler of each. Only that loop may
// use them, but any thread may read the counts.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "netty_cpp/handler/reverse_proxy/http_upstreams.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty::internal {

struct Upstream {
  std::string url() const { return (isSecure ? "https://" : "http://") + authority; }

  InetSocketAddress address;
  std::string authority;
  bool isSecure;
};

// Whoever has the connection on loan.
class UpstreamUser {
 public:
  // The TLS handshake has succeeded.
  virtual void upstreamSecured() = 0;
  virtual void upstreamRead(Message&& msg) = 0;
  virtual void upstreamReadComplete() = 0;
  virtual void upstreamWritabilityChanged() = 0;
  // Nothing more will come. The cause is never null.
  virtual void upstreamEnded(const Throwable& cause) = 0;

 protected:
  ~UpstreamUser() = default;
};

class UpstreamLink final : public ChannelInboundHandlerAdapter {
 public:
  explicit UpstreamLink(bool isSecuring) : isSecuring_(isSecuring) {}

  // Null once the connection has ended.
  static Ref<UpstreamLink> of(Channel& connection) { return Ref(connection.pipeline().last().as<UpstreamLink>()); }

  // Null while the connection is idle. The user must outlive its loan.
  void setUser(UpstreamUser* user) { user_ = user; }
  bool isSecuring() const { return isSecuring_; }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 private:
  UpstreamUser* user_ = nullptr;
  Throwable firstFailure_;
  bool isSecuring_;
};

class UpstreamPool final : public SimpleChannelPool {
 public:
  class Count {
   public:
    void add() { value_.store(get() + 1, std::memory_order_relaxed); }
    int64_t get() const { return value_.load(std::memory_order_relaxed); }

   private:
    std::atomic<int64_t> value_ = 0;
  };

  // `client` has the loop as its group.
  UpstreamPool(Bootstrap client, Upstream upstream, const HttpUpstreamsConfig& config);

  const Upstream& upstream() const { return upstream_; }
  using SimpleChannelPool::lendIdleNow;
  using SimpleChannelPool::takeBackNow;
  Future<Ref<Channel>> connect();
  // Counts the failure, and logs it unless another has been logged in the last second.
  void noteFailure(const Throwable& cause, std::chrono::steady_clock::time_point now);

  Count requests, failures, connects;

 private:
  const Upstream upstream_;
  std::chrono::steady_clock::time_point quietUntil_;
};

}  // namespace netty::internal
