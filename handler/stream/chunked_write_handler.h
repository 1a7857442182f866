// ChunkedWriteHandler writes a ChunkedInput only as fast as the channel takes it, so memory stays bounded.
//
//   ctx.writeAndFlush(make<ChunkedFile>("video.mkv"));
//
// Other messages keep their place in the order. The write's promise completes with the last chunk; cancelling it stops
// the transfer. What is still waiting fails if the channel or its output closes, or if the handler is removed.
#pragma once

#include <deque>
#include <mutex>

#include "netty_cpp/handler/stream/chunked_input.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class ChunkedWriteHandler : public ChannelDuplexHandler {
 public:
  // Asks again an input that had no chunk ready. Any thread may call it.
  void resumeTransfer();

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;

 private:
  struct PendingWrite {
    Message msg;
    ChannelPromise promise;
  };

  void transfer(ChannelHandlerContext& ctx);
  // False if the input has nothing for now.
  bool writeNext(ChannelHandlerContext& ctx);
  bool writeChunk(ChannelHandlerContext& ctx, ChunkedInput& input);
  Throwable reasonToGiveUp(Channel& channel) const;
  PendingWrite takeFirst();
  void failFirst(const Throwable& cause);

  std::deque<PendingWrite> queue_;
  std::mutex contextMutex_;
  Ref<ChannelHandlerContext> ctx_;  // While added. Only resumeTransfer() reads it.
  bool removed_ = false;
  bool transferring_ = false;
  bool transferAgain_ = false;
  bool needsFlush_ = false;
};

}  // namespace netty
