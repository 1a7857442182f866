// Http3RequestStreamInboundHandler sorts what a request stream reads. A frame is valid for the call; keep it with a
// Ref.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/http3/http3.h"

namespace netty {

class Http3RequestStreamInboundHandler : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) final {
    if (auto* headers = msg.as<Http3HeadersFrame>()) return channelRead(ctx, *headers);
    if (auto* data = msg.as<Http3DataFrame>()) return channelRead(ctx, *data);
    ctx.fireChannelRead(std::move(msg));
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) final {
    if (event.is<ChannelInputShutdownEvent>()) channelInputClosed(ctx);
    ctx.fireUserEventTriggered(std::move(event));
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (const auto* error = cause.as<QuicException>()) return handleQuicException(ctx, *error);
    if (const auto* error = cause.as<Http3Exception>()) return handleHttp3Exception(ctx, *error);
    ctx.fireExceptionCaught(cause);
  }

 protected:
  virtual void channelRead(ChannelHandlerContext& ctx, Http3HeadersFrame& frame) = 0;
  virtual void channelRead(ChannelHandlerContext& ctx, Http3DataFrame& frame) = 0;
  // The peer's message has ended, and is whole.
  virtual void channelInputClosed(ChannelHandlerContext& ctx) = 0;
  // The stream closes after either of these, so they do nothing by default.
  virtual void handleQuicException(ChannelHandlerContext& ctx, const QuicException& error) {}
  virtual void handleHttp3Exception(ChannelHandlerContext& ctx, const Http3Exception& error) {}

  static Ref<QuicStreamChannel> controlStream(ChannelHandlerContext& ctx) {
    return Http3::getLocalControlStream(*ctx.channel().parent());
  }
};

}  // namespace netty
