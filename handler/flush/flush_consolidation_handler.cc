#include "netty_cpp/handler/flush/flush_consolidation_handler.h"

#include <string>
#include <utility>

#include "netty_cpp/util/exceptions.h"

namespace netty {

FlushConsolidationHandler::FlushConsolidationHandler(int32_t explicitFlushAfterFlushes,
                                                     bool consolidateWhenNoReadInProgress)
    : maxHeld_(explicitFlushAfterFlushes), holdsOutsideReads_(consolidateWhenNoReadInProgress) {
  if (maxHeld_ < 1) {
    throw IllegalArgumentException("explicitFlushAfterFlushes must be at least 1, not " + std::to_string(maxHeld_));
  }
}

void FlushConsolidationHandler::flush(ChannelHandlerContext& ctx) {
  if (++held_ == maxHeld_ || !(reading_ || holdsOutsideReads_)) return flushHeld(ctx);
  if (reading_ || std::exchange(taskQueued_, true)) return;
  ctx.executor().executeCleanup(ctx.pin([this, &ctx] {
    taskQueued_ = false;
    if (!reading_) flushHeld(ctx);
  }));
}

void FlushConsolidationHandler::flushHeld(ChannelHandlerContext& ctx) {
  if (std::exchange(held_, 0) > 0) ctx.flush();
}

ChannelHandlerContext& FlushConsolidationHandler::endRead(ChannelHandlerContext& ctx) {
  reading_ = false;
  flushHeld(ctx);
  return ctx;
}

void FlushConsolidationHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  reading_ = true;
  ctx.fireChannelRead(std::move(msg));
}

void FlushConsolidationHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  if (!ctx.channel().isWritable()) flushHeld(ctx);
  ctx.fireChannelWritabilityChanged();
}

void FlushConsolidationHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  endRead(ctx).fireExceptionCaught(cause);
}

void FlushConsolidationHandler::disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  endRead(ctx).disconnect(promise);
}

}  // namespace netty
