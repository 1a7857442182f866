// CombinedChannelDuplexHandler<I, O> puts an inbound and an outbound handler into one place in the pipeline.
//
//   class MyCodec : public CombinedChannelDuplexHandler<MyDecoder, MyEncoder> {
//    public:
//     MyCodec() { init(make<MyDecoder>(), make<MyEncoder>()); }
//   };
//
// It owns both halves for as long as it lives, and they share its context: ctx.pin() keeps them alive, and
// ctx.handler() and ctx.isRemoved() speak of the whole. exceptionCaught() goes to the inbound half only. So does
// read() if I overrides it and O does not, as a decoder that holds input back does.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {
namespace internal {

class CombinedHandler : public ChannelDuplexHandler {
 public:
  // Call these on the handler's executor. The half gets its handlerRemoved(), and events then pass it by. They throw
  // IllegalStateException before this handler has been added.
  void removeInboundHandler() { remove(inbound_); }
  void removeOutboundHandler() { remove(outbound_); }

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;

  void channelRegistered(ChannelHandlerContext& ctx) override { inbound_.target().channelRegistered(ctx); }
  void channelUnregistered(ChannelHandlerContext& ctx) override { inbound_.target().channelUnregistered(ctx); }
  void channelActive(ChannelHandlerContext& ctx) override { inbound_.target().channelActive(ctx); }
  void channelInactive(ChannelHandlerContext& ctx) override { inbound_.target().channelInactive(ctx); }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override { inbound_.target().channelReadComplete(ctx); }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

  void bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress, const ChannelPromise& promise) override;
  void connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress, const SocketAddress& localAddress,
               const ChannelPromise& promise) override;
  void disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override { outbound_.target().flush(ctx); }

  bool isSharable() const final { return false; }

 protected:
  struct Half {
    // The handler or, unless it is added, one that passes everything on.
    ChannelHandler& target() const;

    Ref<ChannelHandler> handler;
    bool added = false;
  };

  void setHalves(Ref<ChannelHandler> inbound, Ref<ChannelHandler> outbound);

  Half inbound_;
  Half outbound_;

 private:
  void remove(Half& half);

  ChannelHandlerContext* ctx_ = nullptr;  // While added. A Ref would keep the channel from ever being dropped.
  bool wasAdded_ = false;
};

}  // namespace internal

template <class I, class O>
class CombinedChannelDuplexHandler : public internal::CombinedHandler {
 public:
  CombinedChannelDuplexHandler(Ref<I> inboundHandler, Ref<O> outboundHandler) {
    init(std::move(inboundHandler), std::move(outboundHandler));
  }

  void read(ChannelHandlerContext& ctx) override {
    constexpr bool kInboundTakesIt = !requires { internal::declaredByChannelHandler(&I::read); } &&
                                     requires { internal::declaredByChannelHandler(&O::read); };
    (kInboundTakesIt ? inbound_ : outbound_).target().read(ctx);
  }

 protected:
  // For a subclass that calls init() itself, once, before it is added.
  CombinedChannelDuplexHandler() = default;
  void init(Ref<I> inboundHandler, Ref<O> outboundHandler) {
    setHalves(std::move(inboundHandler), std::move(outboundHandler));
  }

  I& inboundHandler() const { return static_cast<I&>(*inbound_.handler); }
  O& outboundHandler() const { return static_cast<O&>(*outbound_.handler); }
};

}  // namespace netty
