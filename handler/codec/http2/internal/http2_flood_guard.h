// Http2FloodGuard counts the frames that cost us more than they cost the peer. nghttp2's own limits differ from version
// to version. Each check throws an Http2Exception with ENHANCE_YOUR_CALM.
#pragma once

#include <nghttp2/nghttp2.h>

#include <chrono>
#include <cstddef>

#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/handler/codec/http2/internal/window_counter.h"

namespace netty::internal {

class Http2FloodGuard {
 public:
  // How far past its limit a header list is still decoded, so that the peer can be told with a 431.
  static constexpr int64_t kHeaderListSlack = 128 * 1024;
  static constexpr size_t kSmallContinuation = 8 * 1024;

  explicit Http2FloodGuard(const Http2Options& options) : options_(options) {}

  void onFrame(const nghttp2_frame_hd& header, size_t queuedControlFrames);
  // Resets count as happening at the time of the latest input.
  void onInput(std::chrono::steady_clock::time_point now) { now_ = now; }
  // Counts a RST_STREAM that the peer has sent or provoked.
  void onReset();
  // gRPC clients, among others, reset a stream whose response is complete. Each such response excuses one reset, so
  // these resets cost the peer a whole request each.
  void onEndSent() { ++excusedResets_; }
  void onResetAfterEnd() { excusedResets_ > 0 ? void(--excusedResets_) : onReset(); }

 private:
  const Http2Options& options_;
  std::chrono::steady_clock::time_point now_;
  WindowCounter resets_;
  int64_t excusedResets_ = 0;
  int32_t emptyDataFrames_ = 0;
  int32_t smallContinuations_ = 0;
};

}  // namespace netty::internal
