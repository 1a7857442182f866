#include "netty_cpp/transport/combined_channel_duplex_handler.h"

#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::internal {

namespace {

[[gnu::cold, gnu::noinline]] ChannelHandler& passingOn() {
  static ChannelHandler* const handler = make<ChannelDuplexHandler>().detach();
  return *handler;
}

}  // namespace

ChannelHandler& CombinedHandler::Half::target() const { return added ? *handler : passingOn(); }

void CombinedHandler::setHalves(Ref<ChannelHandler> inbound, Ref<ChannelHandler> outbound) {
  if (inbound_.handler) throw IllegalStateException("a CombinedChannelDuplexHandler can be given its halves only once");
  if (!inbound || !outbound) throw NullPointerException("a half of a CombinedChannelDuplexHandler is null");
  if (inbound.is<ChannelDuplexHandler>() || outbound.is<ChannelDuplexHandler>()) {
    throw IllegalArgumentException("a half of a CombinedChannelDuplexHandler must handle one direction only");
  }
  inbound_.handler = std::move(inbound);
  outbound_.handler = std::move(outbound);
}

void CombinedHandler::handlerAdded(ChannelHandlerContext& ctx) {
  if (!inbound_.handler) throw IllegalStateException("call init() before adding a CombinedChannelDuplexHandler");
  ctx_ = &ctx;
  // Both at once, so that what the inbound half sends from its handlerAdded() meets the other.
  wasAdded_ = inbound_.added = outbound_.added = true;
  inbound_.handler->handlerAdded(ctx);
  outbound_.target().handlerAdded(ctx);
}

void CombinedHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  if (ctx_ == nullptr) return;
  remove(inbound_);
  remove(outbound_);
  ctx_ = nullptr;
}

void CombinedHandler::remove(Half& half) {
  if (!wasAdded_) throw IllegalStateException("this CombinedChannelDuplexHandler is not in a pipeline yet");
  if (!std::exchange(half.added, false)) return;
  const Ref<ChannelHandlerContext> ctx = *ctx_;
  ChannelHandler& handler = *half.handler;
  try {
    handler.handlerRemoved(*ctx);
  } catch (...) {
    ctx->fireExceptionCaught(
        ChannelPipelineException(simpleTypeName(typeid(handler)) + ".handlerRemoved() threw", Throwable::current()));
  }
}

void CombinedHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  inbound_.target().channelRead(ctx, std::move(msg));
}

void CombinedHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  inbound_.target().userEventTriggered(ctx, std::move(event));
}

void CombinedHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  inbound_.target().channelWritabilityChanged(ctx);
}

void CombinedHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  inbound_.target().exceptionCaught(ctx, cause);
}

void CombinedHandler::bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress,
                           const ChannelPromise& promise) {
  outbound_.target().bind(ctx, localAddress, promise);
}

void CombinedHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress,
                              const SocketAddress& localAddress, const ChannelPromise& promise) {
  outbound_.target().connect(ctx, remoteAddress, localAddress, promise);
}

void CombinedHandler::disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  outbound_.target().disconnect(ctx, promise);
}

void CombinedHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  outbound_.target().close(ctx, promise);
}

void CombinedHandler::deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  outbound_.target().deregister(ctx, promise);
}

void CombinedHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  outbound_.target().write(ctx, std::move(msg), promise);
}

}  // namespace netty::internal
