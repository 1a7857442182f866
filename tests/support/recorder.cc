#include "netty_cpp/tests/support/recorder.h"

namespace netty::test {

void Recorder::record(ChannelHandlerContext& ctx, const std::string& event, const std::string& detail) {
  events_.add(prefix_ + event + (detail.empty() ? "" : ":" + detail));
  if (const auto hook = hooks_.find(event); hook != hooks_.end()) hook->second(ctx);
}

void Recorder::handlerAdded(ChannelHandlerContext& ctx) { record(ctx, "added"); }

void Recorder::handlerRemoved(ChannelHandlerContext& ctx) { record(ctx, "removed"); }

void Recorder::channelRegistered(ChannelHandlerContext& ctx) {
  record(ctx, "registered");
  ctx.fireChannelRegistered();
}

void Recorder::channelUnregistered(ChannelHandlerContext& ctx) {
  record(ctx, "unregistered");
  ctx.fireChannelUnregistered();
}

void Recorder::channelActive(ChannelHandlerContext& ctx) {
  record(ctx, "active");
  ctx.fireChannelActive();
}

void Recorder::channelInactive(ChannelHandlerContext& ctx) {
  record(ctx, "inactive");
  ctx.fireChannelInactive();
}

void Recorder::channelRead(ChannelHandlerContext& ctx, Message msg) {
  std::string text = msg.is<Channel>() ? "child" : msg.toString();
  if (const auto* bytes = msg.as<ByteBuf>()) text = bytes->readableBytes() <= 32 ? bytes->readableView() : "many";
  record(ctx, "read", text);
  ctx.fireChannelRead(std::move(msg));
}

void Recorder::channelReadComplete(ChannelHandlerContext& ctx) {
  record(ctx, "readComplete");
  ctx.fireChannelReadComplete();
}

void Recorder::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  record(ctx, "event", internal::simpleTypeName(event.type()));
  ctx.fireUserEventTriggered(std::move(event));
}

void Recorder::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  record(ctx, ctx.channel().isWritable() ? "writable" : "unwritable");
  ctx.fireChannelWritabilityChanged();
}

void Recorder::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  record(ctx, "exception", nameOf(cause));
  if (!prefix_.empty()) ctx.fireExceptionCaught(cause);
}

void Echo::channelRead(ChannelHandlerContext& ctx, Message msg) { ctx.write(std::move(msg)); }

void Echo::channelReadComplete(ChannelHandlerContext& ctx) { ctx.flush(); }

void Echo::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  ctx.channel().config().setAutoRead(ctx.channel().isWritable());
}

}  // namespace netty::test
