// StreamDecoder, the base of the handlers that decompress the inbound bytes. Internal.
//
// Corrupt data, or one inbound buffer that inflates to more than maxAllocation bytes, raises a DecompressionException.
// All later input is dropped. decompressing_handler.h has the rules for the output.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/decompressing_handler.h"

namespace netty::internal {

class StreamDecoder : public DecompressingHandler {
 protected:
  StreamDecoder(std::unique_ptr<Decompressor> decompressor, int32_t maxAllocation);

  // The stream has ended, or failed.
  bool hasEnded() const { return hasFailed() || decompressor_->isFinished(); }

 private:
  void accept(ChannelHandlerContext& ctx, Message& msg) final;
  Message wrap(Message& source, ByteBuf piece, bool isLast) final;
  void onFailure(ChannelHandlerContext& ctx, const Throwable& cause, bool isOverLimit) final { decompressor_.reset(); }

  std::unique_ptr<Decompressor> decompressor_;  // Until it fails.
  const int32_t maxAllocation_;
};

}  // namespace netty::internal
