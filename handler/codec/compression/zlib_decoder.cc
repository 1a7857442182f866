#include "netty_cpp/handler/codec/compression/zlib_decoder.h"

#include <string>
#include <utility>

#include "netty_cpp/util/argument_checks.h"

namespace netty {

ZlibDecoder::ZlibDecoder(internal::Inflater inflater, int32_t maxAllocation)
    : inflater_(std::move(inflater)), maxAllocation_(internal::checkAtLeast(1, maxAllocation, "maxAllocation")) {}

void ZlibDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) try {
  const ByteBuf input = in.readSlice(in.readableBytes());
  if (!inflater_) return;
  std::optional<ByteBuf> output = inflater_->inflate(ctx.alloc(), input.readableView(), maxAllocation_);
  if (!output)
    throw DecompressionException("the data inflates to more than " + std::to_string(maxAllocation_) + " bytes");
  if (output->isReadable()) out.add(std::move(*output));
} catch (...) {
  inflater_.reset();
  throw;
}

}  // namespace netty
