// StreamEncoder, the base of the handlers that compress the outbound bytes. Internal.
//
// After each flush, the peer can decode all that was written before it. A write cannot be cancelled once it has come
// here, since its bytes have become part of the stream.
//
// Re-entrancy: earlier handlers and listeners may write, flush, close the channel and remove this handler.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/compressor.h"
#include "netty_cpp/transport/channel_outbound_handler_adapter.h"
#include "netty_cpp/transport/internal/weak_context.h"

namespace netty::internal {

class StreamEncoder : public ChannelOutboundHandlerAdapter {
 public:
  bool isSharable() const final { return false; }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;

 protected:
  // Writes of under `blockSize` bytes are gathered until that many have come, or until a flush, and share a block.
  explicit StreamEncoder(std::unique_ptr<Compressor> compressor, int32_t blockSize = 0);

  // Writes the stream's end, and flushes. Later writes pass through as they are.
  ChannelFuture finishStream(ChannelHandlerContext& ctx, const ChannelPromise& promise);
  bool hasFinished() const { return !compressor_; }

 private:
  void writeGathered(ChannelHandlerContext& ctx);

  std::unique_ptr<Compressor> compressor_;  // Until the stream has ended.
  const int32_t blockSize_;
  ByteBuf gathered_;
  std::vector<ChannelPromise> promises_;  // Those of the gathered writes.
};

// For a stream whose end has a mark. Closing the channel first writes that, and waits up to 10 seconds for it to be
// sent.
class ClosableStreamEncoder : public StreamEncoder {
 public:
  // Ends the stream, but not the channel: later writes pass through as they are. Any thread may call it while the
  // handler is in a pipeline.
  ChannelFuture close();
  // Call it on the handler's executor.
  bool isClosed() const;

  void handlerAdded(ChannelHandlerContext& ctx) override { context_.set(ctx); }
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 protected:
  using StreamEncoder::StreamEncoder;

 private:
  WeakContext context_;
};

}  // namespace netty::internal
