// FlushConsolidationHandler saves system calls by turning many flushes into one. Put it first in the pipeline.
//
// During a read, flushes wait for channelReadComplete(). Outside one they pass at once or, with
// `consolidateWhenNoReadInProgress`, wait for the loop's next task. None waits for more than
// `explicitFlushAfterFlushes` others, or past an exception, a close, or the channel's becoming unwritable.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class FlushConsolidationHandler : public ChannelDuplexHandler {
 public:
  static constexpr int32_t kDefaultExplicitFlushAfterFlushes = 256;

  explicit FlushConsolidationHandler(int32_t explicitFlushAfterFlushes = kDefaultExplicitFlushAfterFlushes,
                                     bool consolidateWhenNoReadInProgress = false);

  void flush(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override { endRead(ctx).fireChannelReadComplete(); }
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override { endRead(ctx).close(promise); }
  void handlerRemoved(ChannelHandlerContext& ctx) override { flushHeld(ctx); }

 private:
  void flushHeld(ChannelHandlerContext& ctx);
  ChannelHandlerContext& endRead(ChannelHandlerContext& ctx);

  const int32_t maxHeld_;
  const bool holdsOutsideReads_;
  int32_t held_ = 0;
  bool reading_ = false;
  bool taskQueued_ = false;
};

}  // namespace netty
