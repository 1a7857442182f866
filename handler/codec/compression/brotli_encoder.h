// BrotliEncoder compresses the outbound bytes as one Brotli stream, so that the peer can decode all of each write. It
// is in //handler/codec/compression:brotli, and serves one channel.
//
// Removing the handler ends the stream. So does closing the channel, which waits up to 10 seconds for that to be sent.
#pragma once

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/handler/codec/compression/internal/stream_encoder.h"

namespace netty {

class BrotliEncoder final : public internal::ClosableStreamEncoder {
 public:
  explicit BrotliEncoder(const BrotliOptions& options = {});

  // Ends the stream, as close() does. Call it with the handler's own context, on its executor.
  void finish(ChannelHandlerContext& ctx) { finishStream(ctx, ctx.newPromise()); }

  void handlerRemoved(ChannelHandlerContext& ctx) override;
};

}  // namespace netty
