// AbstractRemoteAddressFilter<T> decides once, by the peer's address, whether a new channel may stay open, and then
// leaves the pipeline. Add it first, in the channel's initializer.
//
// It fails closed: a peer whose address is not a T, or for which accept() throws, is disconnected.
#pragma once

#include <optional>

#include "netty_cpp/transport/channel_inbound_handler_adapter.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

template <class T>
class AbstractRemoteAddressFilter : public ChannelInboundHandlerAdapter {
 public:
  void channelRegistered(ChannelHandlerContext& ctx) override {
    // A client has no peer yet.
    if (ctx.channel().remoteAddress()) judge(ctx);
    ctx.fireChannelRegistered();
  }
  void channelActive(ChannelHandlerContext& ctx) override {
    judge(ctx);
    ctx.fireChannelActive();
  }

 protected:
  virtual bool accept(ChannelHandlerContext& ctx, const T& remoteAddress) = 0;
  virtual void channelAccepted(ChannelHandlerContext& ctx, const T& remoteAddress) {}
  // May return a future, such as that of a farewell, to put off the close until it is done.
  virtual ChannelFuture channelRejected(ChannelHandlerContext& ctx, const T& remoteAddress) { return {}; }

 private:
  void judge(ChannelHandlerContext& ctx) {
    ctx.pipeline().removeIfExists(ctx);
    try {
      const SocketAddress remote = ctx.channel().remoteAddress();
      const std::optional<T> address = remote.as<T>();
      if (!address) throw ClassCastException(toString() + " cannot judge the address " + remote.toString());
      if (accept(ctx, *address)) return channelAccepted(ctx, *address);
      if (const ChannelFuture farewell = channelRejected(ctx, *address)) {
        farewell.addListener(ChannelFutureListener::kClose);
        return;
      }
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());
    }
    ctx.close();
  }
};

}  // namespace netty
