#include "netty_cpp/handler/stream/chunked_write_handler.h"

#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/handler_timer.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr int64_t kUsualChunkSize = 8192;

void closeInput(ChunkedInput& input) {
  try {
    input.close();
  } catch (...) {
    InternalLogger("netty.ChunkedWriteHandler").warn("Closing {} threw {}", input, Throwable::current());
  }
}

}  // namespace

PendingWriteQueue& ChunkedWriteHandler::queue() {
  if (!queue_) throw IllegalStateException("a subclass of ChunkedWriteHandler must call its handlerAdded()");
  return *queue_;
}

void ChunkedWriteHandler::handlerAdded(ChannelHandlerContext& ctx) {
  queue_.emplace(ctx);
  ctx_.set(ctx);
  ChannelHandlerContext::PassingWritesOn::always(ctx);
}

void ChunkedWriteHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  removed_ = true;
  ctx_.clear();
  transfer(ctx);
}

void ChunkedWriteHandler::resumeTransfer() {
  const Ref<ChannelHandlerContext> ctx = ctx_.lock();
  if (!ctx) return;
  if (ctx->executor().inEventLoop()) return ChunkedWriteHandler::flush(*ctx);
  ctx->executor().executeCleanup([self = Ref(*this), ctx] { self->ChunkedWriteHandler::flush(*ctx); });
}

void ChunkedWriteHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (msg.is<ChunkedInput>()) {
    queue().add(std::move(msg), promise.unvoid());
  } else if (!queue().isEmpty()) {
    queue().add(std::move(msg), promise);
  } else {
    ctx.write(std::move(msg), promise);
  }
}

void ChunkedWriteHandler::flush(ChannelHandlerContext& ctx) {
  needsFlush_ = true;
  queue().markFlushed();
  transfer(ctx);
}

void ChunkedWriteHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  if (ctx.channel().isWritable() || queue().hasFlushed()) transfer(ctx);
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
    while (!queue().isEmpty()) {
      if (const Throwable cause = reasonToGiveUp(ctx.channel())) {
        failFirst(cause);
      } else if (!writeNext(ctx)) {
        break;
      }
    }
    if (std::exchange(needsFlush_, false)) ctx.flush();
  }
  transferring_ = false;
}

bool ChunkedWriteHandler::writeNext(ChannelHandlerContext& ctx) {
  if (queue().currentPromise()->isDone()) {
    failFirst({});
  } else if (auto* input = queue().current()->as<ChunkedInput>()) {
    return mayWriteChunk(ctx) && writeChunk(ctx, *input);
  } else {
    // It counts the same here as further on, so there is nothing to wait for.
    needsFlush_ = true;
    queue().removeAndWrite();
  }
  return true;
}

bool ChunkedWriteHandler::mayWriteChunk(ChannelHandlerContext& ctx) {
  const ChannelOutboundBuffer& pending = ctx.channel().unsafe().pendingWrites();
  if (!pending.isUserDefinedWritable()) return false;
  // The writes that wait behind this input may be what keeps the channel unwritable. So one chunk may always be under
  // way, and its end lets the next one go.
  awaitsChunks_ = !pending.isWritable() && chunksInFlight_ > 0;
  if (awaitsChunks_) return false;
  if (budget_.hasRoom()) return true;
  if (!std::exchange(awaitsTurn_, true)) {
    internal::runNextTurn(ctx, [this, &ctx] {
      awaitsTurn_ = false;
      transfer(ctx);
    });
  }
  return false;
}

void ChunkedWriteHandler::chunkWritten(ChannelHandlerContext& ctx) {
  if (--chunksInFlight_ == 0 && std::exchange(awaitsChunks_, false)) transfer(ctx);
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
    // The peer would otherwise wait for the rest, or take the next write for it.
    ctx.channel().unsafe().closeForcibly(ctx.channel().voidPromise());
    return true;
  }
  if (!chunk && !isLast) return false;

  auto report = [promise = *queue().currentPromise(), progress, length,
                 ended = Ref(isLast ? &input : nullptr)](const ChannelFuture& write) {
    if (ended) closeInput(*ended);
    if (!write.isSuccess()) {
      promise.tryFailure(write.cause());
      return;
    }
    if (const auto progressive = ChannelProgressivePromise::of(promise)) progressive.tryProgress(progress, length);
    if (ended) promise.trySuccess();
  };
  if (isLast) queue().remove();
  needsFlush_ = false;
  ++chunksInFlight_;
  if (!chunk) chunk = Unpooled::emptyBuffer();
  // A chunk of unknown size is taken to be as large as those of the library's own inputs.
  budget_.spend(ChannelOutboundBuffer::knownSizeOf(chunk).value_or(kUsualChunkSize));
  ctx.writeAndFlush(std::move(chunk))
      .addListener([self = Ref(*this), context = Ref(ctx), report = std::move(report)](const ChannelFuture& write) {
        report(write);
        self->chunkWritten(*context);
      });
  return true;
}

// With no cause, its promise is complete already.
void ChunkedWriteHandler::failFirst(const Throwable& cause) {
  const Ref<ChunkedInput> input(queue().current()->as<ChunkedInput>());
  const ChannelPromise promise = queue().remove();
  if (input) closeInput(*input);
  if (cause) promise.tryFailure(cause);
}

}  // namespace netty
