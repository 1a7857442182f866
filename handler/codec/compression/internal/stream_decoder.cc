#include "netty_cpp/handler/codec/compression/internal/stream_decoder.h"

#include <utility>

#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {

StreamDecoder::StreamDecoder(std::unique_ptr<Decompressor> decompressor, int32_t maxAllocation)
    : DecompressingHandler("one buffer of the data"),
      decompressor_(std::move(decompressor)),
      maxAllocation_(checkAtLeast(1, maxAllocation, "maxAllocation")) {}

void StreamDecoder::accept(ChannelHandlerContext& ctx, Message& msg) {
  const ByteBuf* input = msg.as<ByteBuf>();
  if (input == nullptr) return;
  if (hasFailed()) return msg.reset();
  allow(maxAllocation_);
  decompress(*decompressor_, *input, Shape::kPieces);
}

Message StreamDecoder::wrap(Message& source, ByteBuf piece, bool isLast) {
  return piece.isReadable() ? Message(std::move(piece)) : Message();
}

}  // namespace netty::internal
