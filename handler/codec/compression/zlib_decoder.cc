#include "netty_cpp/handler/codec/compression/zlib_decoder.h"

#include <string>
#include <utility>

#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

ZlibDecoder::ZlibDecoder(internal::Inflater inflater, int32_t maxAllocation)
    : DecompressingHandler("one buffer of the data"),
      inflater_(std::move(inflater)),
      maxAllocation_(internal::checkAtLeast(1, maxAllocation, "maxAllocation")) {}

void ZlibDecoder::accept(ChannelHandlerContext& ctx, Message& msg) {
  const ByteBuf* input = msg.as<ByteBuf>();
  if (input == nullptr) return;
  if (hasFailed()) return msg.reset();
  allow(maxAllocation_);
  decompress(inflater_, *input, Shape::kPieces);
}

Message ZlibDecoder::wrap(Message& source, ByteBuf piece, bool isLast) {
  return piece.isReadable() ? Message(std::move(piece)) : Message();
}

}  // namespace netty
