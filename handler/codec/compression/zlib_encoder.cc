#include "netty_cpp/handler/codec/compression/zlib_encoder.h"

#include <cassert>
#include <chrono>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/internal/await_at_most.h"

namespace netty {
namespace {

constexpr std::chrono::seconds kCloseTimeout(10);

}  // namespace

void ZlibEncoder::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const ByteBuf* bytes = deflater_ ? msg.as<ByteBuf>() : nullptr;
  if (bytes != nullptr && bytes->isReadable()) msg = deflater_->deflate(ctx.alloc(), bytes->readableView());
  ctx.write(std::move(msg), promise);
}

ChannelFuture ZlibEncoder::finish(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  assert(ctx.executor().inEventLoop());
  ByteBuf end = deflater_ ? deflater_->finish(ctx.alloc()) : Unpooled::emptyBuffer();
  deflater_.reset();
  return ctx.writeAndFlush(std::move(end), promise);
}

bool ZlibEncoder::isClosed() const {
#ifndef NDEBUG
  const Ref<ChannelHandlerContext> ctx = context_.lock();
  assert(!ctx || ctx->executor().inEventLoop());
#endif
  return !deflater_;
}

ChannelFuture ZlibEncoder::close() {
  const Ref<ChannelHandlerContext> ctx = context_.lock();
  if (!ctx) throw IllegalStateException("this ZlibEncoder is not in a pipeline");
  const ChannelPromise promise = ctx->newPromise();
  if (ctx->executor().inEventLoop()) return finish(*ctx, promise);
  ctx->executor().execute([self = Ref(*this), ctx, promise] { self->finish(*ctx, promise); });
  return promise;
}

void ZlibEncoder::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  internal::awaitAtMost(ctx, finish(ctx, ctx.newPromise()), kCloseTimeout, [&ctx, promise] {
    if (!promise.isDone()) ctx.close(promise);
  });
}

}  // namespace netty
