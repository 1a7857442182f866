// The handler of the TCP proxy, which the SOCKS server uses too. Both channels must allow half-closure.
#pragma once

#include <utility>

#include "netty_cpp/netty.h"

namespace example {

using namespace netty;

// Passes what one channel reads to the other. Both are on one loop, so there is no locking and no queue between them.
class Relay : public ChannelInboundHandlerAdapter {
 public:
  explicit Relay(SocketChannel& other) : other_(other) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override { other_->write(std::move(msg)); }

  void channelReadComplete(ChannelHandlerContext& ctx) override { other_->flush(); }

  // Backpressure: the other side is read only as fast as this one takes it.
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    other_->config().setAutoRead(ctx.channel().isWritable());
  }

  // The end of this direction follows its last byte. The second direction to end closes both channels.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (!event.is<ChannelInputShutdownEvent>()) return;
    other_->writeAndFlush(Unpooled::emptyBuffer()).addListener(ctx.pin([this, &ctx](const ChannelFuture&) {
      other_->shutdownOutput();
      if (ctx.channel().cast<SocketChannel>().isOutputShutdown()) ctx.close();
    }));
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    if (other_->isActive()) {
      other_->writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
    } else {
      other_->close();
    }
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  const Ref<SocketChannel> other_;
};

}  // namespace example
