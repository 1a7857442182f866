// ChunkedWriteHandler writes a ChunkedInput only as fast as the channel takes it, so memory stays bounded.
//
//   ctx.writeAndFlush(make<ChunkedFile>("video.mkv"));
//
// Other messages keep their place in the order. The write's promise completes with the last chunk; cancelling it stops
// the transfer. An input that throws fails its write and closes the channel, so that a cut transfer never looks whole.
// What is still waiting fails if the channel or its output closes, or if the handler is removed.
// Waiting messages count against the water marks; an input counts only its overhead. A long transfer lets the loop's
// other channels have their turns.
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/handler/stream/chunked_input.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/internal/weak_context.h"
#include "netty_cpp/transport/pending_write_queue.h"

namespace netty {

class ChunkedWriteHandler : public ChannelDuplexHandler {
 public:
  // Asks again an input that had no chunk ready, and flushes. Any thread may call it.
  void resumeTransfer();

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;

 private:
  void transfer(ChannelHandlerContext& ctx);
  // False if the first write has to wait.
  bool writeNext(ChannelHandlerContext& ctx);
  bool mayWriteChunk(ChannelHandlerContext& ctx);
  bool writeChunk(ChannelHandlerContext& ctx, ChunkedInput& input);
  void chunkWritten(ChannelHandlerContext& ctx);
  Throwable reasonToGiveUp(Channel& channel) const;
  void failFirst(const Throwable& cause);
  PendingWriteQueue& queue();

  std::optional<PendingWriteQueue> queue_;  // Made when the handler is added.
  internal::WeakContext ctx_;               // For resumeTransfer().
  TurnBudget budget_;
  int32_t chunksInFlight_ = 0;
  bool awaitsChunks_ = false;
  bool awaitsTurn_ = false;
  bool removed_ = false;
  bool transferring_ = false;
  bool transferAgain_ = false;
  bool needsFlush_ = false;
};

}  // namespace netty
