#include "netty_cpp/handler/codec/compression/internal/stream_encoder.h"

#include <cassert>
#include <chrono>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/internal/await_at_most.h"
#include "netty_cpp/handler/codec/internal/joined_promise.h"

namespace netty::internal {

StreamEncoder::StreamEncoder(std::unique_ptr<Compressor> compressor, int32_t blockSize)
    : compressor_(std::move(compressor)), blockSize_(blockSize) {}

void StreamEncoder::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  const ByteBuf* bytes = msg.as<ByteBuf>();
  const int32_t size = bytes != nullptr ? bytes->readableBytes() : 0;
  // Whatever is not gathered must not overtake what has been.
  while (!promises_.empty() && (size == 0 || size > blockSize_ - gathered_.readableBytes())) writeGathered(ctx);
  if (size == 0 || hasFinished()) {
    ctx.write(std::move(msg), promise);
  } else if (size >= blockSize_ || ctx.isRemoved()) {
    ctx.write(compressor_->compress(ctx.alloc(), bytes->readableView()), promise);
  } else {
    if (promises_.empty()) gathered_ = ctx.alloc().buffer(size);
    gathered_.ensureWritable(size);
    promises_.push_back(promise);
    gathered_.writeBytes(bytes->readableView());
  }
}

void StreamEncoder::writeGathered(ChannelHandlerContext& ctx) {
  const ByteBuf input = std::move(gathered_);
  const ChannelPromise promise = promiseForAll(ctx, std::exchange(promises_, {}));
  ByteBuf output;
  try {
    output = compressor_->compress(ctx.alloc(), input.readableView());
  } catch (...) {
    return void(promise.tryFailure(currentAs<EncoderException>()));
  }
  ctx.write(std::move(output), promise);
}

void StreamEncoder::flush(ChannelHandlerContext& ctx) {
  if (!promises_.empty()) writeGathered(ctx);
  ctx.flush();
}

void StreamEncoder::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!promises_.empty()) writeGathered(ctx);
  ctx.close(promise);
}

void StreamEncoder::handlerRemoved(ChannelHandlerContext& ctx) {
  if (!promises_.empty()) writeGathered(ctx);
}

ChannelFuture StreamEncoder::finishStream(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  assert(ctx.executor().inEventLoop());
  while (!promises_.empty()) writeGathered(ctx);
  ByteBuf end = hasFinished() ? Unpooled::emptyBuffer() : compressor_->finish(ctx.alloc(), {});
  compressor_.reset();
  return ctx.writeAndFlush(std::move(end), promise);
}

bool ClosableStreamEncoder::isClosed() const {
#ifndef NDEBUG
  const Ref<ChannelHandlerContext> ctx = context_.lock();
  assert(!ctx || ctx->executor().inEventLoop());
#endif
  return hasFinished();
}

ChannelFuture ClosableStreamEncoder::close() {
  const Ref<ChannelHandlerContext> ctx = context_.lock();
  if (!ctx) throw IllegalStateException("this " + simpleTypeName(typeid(*this)) + " is not in a pipeline");
  const ChannelPromise promise = ctx->newPromise();
  if (ctx->executor().inEventLoop()) return finishStream(*ctx, promise);
  ctx->executor().execute([self = Ref(*this), ctx, promise] { self->finishStream(*ctx, promise); });
  return promise;
}

void ClosableStreamEncoder::handlerRemoved(ChannelHandlerContext& ctx) {
  context_.clear();
  StreamEncoder::handlerRemoved(ctx);
}

void ClosableStreamEncoder::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  constexpr std::chrono::seconds kCloseTimeout(10);
  awaitAtMost(ctx, finishStream(ctx, ctx.newPromise()), kCloseTimeout, [&ctx, promise] {
    if (!promise.isDone()) ctx.close(promise);
  });
}

}  // namespace netty::internal
