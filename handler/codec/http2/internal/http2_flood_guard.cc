#include "netty_cpp/handler/codec/http2/internal/http2_flood_guard.h"

#include "netty_cpp/handler/codec/http2/http2_exception.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

void checkCount(int64_t count, int32_t limit, std::string_view what) {
  if (count > limit) throw Http2Exception(Http2Error::kEnhanceYourCalm, fmt::format("more than {} {}", limit, what));
}

}  // namespace

void Http2FloodGuard::onFrame(const nghttp2_frame_hd& header, size_t queuedControlFrames) {
  checkCount(static_cast<int64_t>(queuedControlFrames), options_.maxQueuedControlFrames,
             "control frames wait to be read");
  if (header.type == NGHTTP2_DATA) {
    const size_t padLengthField = (header.flags & NGHTTP2_FLAG_PADDED) != 0 ? 1 : 0;
    const bool isEmpty = header.length <= padLengthField && (header.flags & NGHTTP2_FLAG_END_STREAM) == 0;
    emptyDataFrames_ = isEmpty ? emptyDataFrames_ + 1 : 0;
    checkCount(emptyDataFrames_, options_.maxEmptyDataFrames, "empty DATA frames in a row");
  } else if (header.type == NGHTTP2_HEADERS) {
    emptyDataFrames_ = smallContinuations_ = 0;
  } else if (header.type == NGHTTP2_CONTINUATION && header.length < kSmallContinuation &&
             (header.flags & NGHTTP2_FLAG_END_HEADERS) == 0) {
    checkCount(++smallContinuations_, options_.maxSmallContinuationFrames, "small CONTINUATION frames in one block");
  }
}

void Http2FloodGuard::onReset() {
  if (!options_.isServer) return;
  checkCount(resets_.count(now_, options_.resetWindow), options_.maxResets, "streams were reset in a short time");
}

}  // namespace netty::internal
