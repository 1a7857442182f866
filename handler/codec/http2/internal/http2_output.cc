#include "netty_cpp/handler/codec/http2/internal/http2_output.h"

#include <algorithm>

namespace netty::internal {

// The buffer grows in large steps, so that bulk data seldom moves, but a short batch does not hold a large buffer.
ByteBuf& Http2Output::grow(int64_t size) {
  constexpr int64_t kLeast = 2048, kMostUsed = kEnough + Http2CodecUtil::kFrameHeaderLength + 16 * 1024;
  const int64_t needed = (bytes_.isValid() ? bytes_.readableBytes() : 0) + size;
  ByteBuf larger = alloc_->buffer(static_cast<int32_t>(std::max(needed, std::clamp(4 * needed, kLeast, kMostUsed))));
  if (bytes_.isValid()) larger.writeBytes(bytes_.readableSpan());
  return bytes_ = std::move(larger);
}

std::optional<Http2Output::Batch> Http2Output::take() {
  if (!bytes_.isValid() && promises_.empty()) return std::nullopt;
  return Batch{bytes_.isValid() ? std::move(bytes_) : Unpooled::emptyBuffer(), std::exchange(promises_, {})};
}

void Http2Output::failPromises(Http2EventQueue& events) {
  for (ChannelPromise& promise : std::exchange(promises_, {})) events.addWriteToClosedConnection(std::move(promise));
}

}  // namespace netty::internal
