#include "netty_cpp/handler/codec/delimiter_based_frame_decoder.h"

#include <algorithm>

#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

int64_t longestOf(const std::vector<std::string>& delimiters) {
  if (delimiters.empty()) throw IllegalArgumentException("there must be at least one delimiter");
  return std::ssize(*std::ranges::max_element(delimiters, {}, &std::string::size));
}

}  // namespace

DelimiterBasedFrameDecoder::DelimiterBasedFrameDecoder(int32_t maxFrameLength, bool stripDelimiter, bool failFast,
                                                       const std::vector<std::string>& delimiters)
    : FrameDecoder(maxFrameLength + longestOf(delimiters)),
      splitter_(internal::checkAtLeast(1, maxFrameLength, "maxFrameLength"), stripDelimiter, failFast, delimiters) {}

Message DelimiterBasedFrameDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in) {
  auto [frame, error] = splitter_.next(in);
  if (!error) return std::move(frame);
  // With line ends it behaves as LineBasedFrameDecoder, which goes straight on to the next line.
  if (!splitter_.splitsLines()) error.rethrow();
  ctx.fireExceptionCaught(error);
  return {};
}

}  // namespace netty
