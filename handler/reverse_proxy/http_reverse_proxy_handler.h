// HttpReverseProxyHandler forwards a client's requests to HttpUpstreams, and streams the answers back. It is the last
// handler of an HTTP/1.1 connection, or of an HTTP/2 stream:
//
//   pipeline.addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(), make<HttpReverseProxyHandler>(to));
//   stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(true), make<HttpReverseProxyHandler>(to));
//
// docs/gateway.md has its rules. Handlers in between may edit the messages, but must not aggregate them.
//
// Ownership: it keeps its upstreams alive. The channel closes if it leaves its loop, or if the handler is removed in
// the middle of a request. Threads: it must run on its channel's loop, which must be one of the upstreams' group.
#pragma once

#include <chrono>
#include <memory>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/internal/held_input.h"
#include "netty_cpp/handler/reverse_proxy/http_upstreams.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {
namespace internal {

class ProxyExchange;

}  // namespace internal

struct HttpReverseProxyConfig {
  // Whom X-Forwarded-For names, such as the source in a PROXY header. Null means the channel's peer.
  SocketAddress clientAddress = {};
  // How long the client may take to send more of a request's body, or to take more of a response.
  Duration clientTimeout = std::chrono::seconds(60);
  // How long a WebSocket connection may carry nothing in either direction.
  Duration tunnelTimeout = std::chrono::hours(1);
};

class HttpReverseProxyHandler final : public ChannelInboundHandlerAdapter {
 public:
  // Throws IllegalArgumentException unless the timeouts are positive.
  explicit HttpReverseProxyHandler(Ref<HttpUpstreams> upstreams, HttpReverseProxyConfig config = {});
  ~HttpReverseProxyHandler() override;

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelUnregistered(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  // Closes the channel, and passes on only what is not the client's doing.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 private:
  void handle(ChannelHandlerContext& ctx, Message&& msg);
  void resume(ChannelHandlerContext& ctx);
  void watchClock(ChannelHandlerContext& ctx, Duration wait);
  void stop();

  const Ref<HttpUpstreams> upstreams_;
  const HttpReverseProxyConfig config_;
  std::unique_ptr<internal::ProxyExchange> exchange_;  // Null until the handler is added.
  internal::HeldInput held_;                           // From a pipelined request on, until its turn.
  ReadPause pause_;
  ScheduledFuture timer_;
};

}  // namespace netty
