#include "netty_cpp/handler/stream/chunked_write_handler.h"

#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

void closeInput(ChunkedInput& input) {
  try {
    input.close();
  } catch (...) {
    InternalLogger("netty.ChunkedWriteHandler").warn("Closing {} threw {}", input, Throwable::current());
  }
}

}  // namespace

void ChunkedWriteHandler::handlerAdded(ChannelHandlerContext& ctx) {
  const std::lock_guard lock(contextMutex_);
  ctx_ = ctx;
}

void ChunkedWriteHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  removed_ = true;
  transfer(ctx);
  const std::lock_guard lock(contextMutex_);
  ctx_.reset();
}

void ChunkedWriteHandler::resumeTransfer() {
  std::unique_lock lock(contextMutex_);
  const Ref<ChannelHandlerContext> ctx = ctx_;
  lock.unlock();
  if (!ctx) return;
  if (ctx->executor().inEventLoop()) return transfer(*ctx);
  ctx->executor().executeCleanup([self = Ref(*this), ctx] { self->transfer(*ctx); });
}

void ChunkedWriteHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (msg.is<ChunkedInput>()) {
    queue_.push_back({std::move(msg), promise.unvoid()});
  } else if (!queue_.empty()) {
    queue_.push_back({std::move(msg), promise});
  } else {
    ctx.write(std::move(msg), promise);
  }
}

void ChunkedWriteHandler::flush(ChannelHandlerContext& ctx) {
  needsFlush_ = true;
  transfer(ctx);
}

void ChunkedWriteHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  if (ctx.channel().isWritable()) transfer(ctx);
  ctx.fireChannelWritabilityChanged();
}

void ChunkedWriteHandler::channelInactive(ChannelHandlerContext& ctx) {
  transfer(ctx);
  ctx.fireChannelInactive();
}

void ChunkedWriteHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelOutputShutdownEvent>()) transfer(ctx);
  ctx.fireUserEventTriggered(std::move(event));
}

Throwable ChunkedWriteHandler::reasonToGiveUp(Channel& channel) const {
  if (!channel.isOpen()) return ClosedChannelException("the channel is closed");
  if (!channel.isActive()) return NotYetConnectedException("the channel is not connected yet");
  if (channel.unsafe().isOutputClosed()) return ChannelOutputShutdownException("the channel's output is shut down");
  if (removed_) return ChannelException("ChunkedWriteHandler was removed while it held this write");
  return {};
}

// Writing runs listeners and writability events, which come back here. Only the outermost call touches the queue's
// front.
void ChunkedWriteHandler::transfer(ChannelHandlerContext& ctx) {
  transferAgain_ = true;
  if (std::exchange(transferring_, true)) return;
  while (std::exchange(transferAgain_, false)) {
    while (!queue_.empty()) {
      if (const Throwable cause = reasonToGiveUp(ctx.channel())) {
        failFirst(cause);
      } else if (!ctx.channel().isWritable() || !writeNext(ctx)) {
        break;
      }
    }
    if (std::exchange(needsFlush_, false)) ctx.flush();
  }
  transferring_ = false;
}

bool ChunkedWriteHandler::writeNext(ChannelHandlerContext& ctx) {
  if (queue_.front().promise.isDone()) {
    failFirst({});
  } else if (auto* input = queue_.front().msg.as<ChunkedInput>()) {
    return writeChunk(ctx, *input);
  } else {
    PendingWrite next = takeFirst();
    needsFlush_ = true;
    ctx.write(std::move(next.msg), next.promise);
  }
  return true;
}

bool ChunkedWriteHandler::writeChunk(ChannelHandlerContext& ctx, ChunkedInput& input) {
  Message chunk;
  int64_t progress = 0;
  int64_t length = 0;
  bool isLast = false;
  try {
    chunk = input.readChunk(ctx.alloc());
    isLast = input.isEndOfInput();
    progress = input.progress();
    length = input.length();
  } catch (...) {
    failFirst(Throwable::current());
    return true;
  }
  if (!chunk && !isLast) return false;

  auto onWritten = [promise = queue_.front().promise, progress, length,
                    ended = Ref(isLast ? &input : nullptr)](const ChannelFuture& write) {
    if (ended) closeInput(*ended);
    if (!write.isSuccess()) {
      promise.tryFailure(write.cause());
      return;
    }
    if (const auto progressive = ChannelProgressivePromise::of(promise)) progressive.tryProgress(progress, length);
    if (ended) promise.trySuccess();
  };
  if (isLast) queue_.pop_front();
  needsFlush_ = false;
  ctx.writeAndFlush(chunk ? std::move(chunk) : Unpooled::emptyBuffer()).addListener(std::move(onWritten));
  return true;
}

ChunkedWriteHandler::PendingWrite ChunkedWriteHandler::takeFirst() {
  PendingWrite first = std::move(queue_.front());
  queue_.pop_front();
  return first;
}

// With no cause, its promise is complete already.
void ChunkedWriteHandler::failFirst(const Throwable& cause) {
  PendingWrite first = takeFirst();
  if (auto* input = first.msg.as<ChunkedInput>()) closeInput(*input);
  if (cause) first.promise.tryFailure(cause);
}

}  // namespace netty
