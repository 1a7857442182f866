// The settings that every builder of an HTTP/2 handler has. `Self` is the builder.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {

template <class Self>
class Http2OptionsBuilder {
 public:
  // What it leaves out keeps the value of Http2Settings::defaultSettings().
  Self& initialSettings(Http2Settings settings) { return set(options_.settings, std::move(settings)); }
  Http2Settings& initialSettings() { return options_.settings; }
  bool isServer() const { return options_.isServer; }
  // How long close() lets open streams go on after its GOAWAY; -1 means without limit. The default is zero for an
  // Http2FrameCodec, and 30 s for the other handlers.
  Self& gracefulShutdownTimeoutMillis(InMillis<int64_t> millis) {
    return set(options_.gracefulShutdownTimeoutMillis,
               checkAtLeast<int64_t>(-1, millis, "gracefulShutdownTimeoutMillis"));
  }
  // Has close() send no GOAWAY, and wait for no stream.
  Self& decoupleCloseAndGoAway(bool decouple) { return set(options_.decoupleCloseAndGoAway, decouple); }
  Self& frameLogger(Http2FrameLogger logger) { return set(options_.frameLogger, std::move(logger)); }

  // Past any of these, the connection ends with ENHANCE_YOUR_CALM. Each count must be positive.
  // For servers: the resets that a peer sends or provokes, but for those after a complete response. 200 in 30 s by
  // default.
  Self& decoderEnforceMaxRstFramesPerWindow(int32_t maxResets, InSeconds<int32_t> secondsPerWindow) {
    options_.resetWindow = std::chrono::seconds(checkAtLeast<int32_t>(1, secondsPerWindow, "secondsPerWindow"));
    return set(options_.maxResets, checkAtLeast(1, maxResets, "maxResets"));
  }
  // Acknowledgements and resets that wait for a peer that does not read. 10,000 by default.
  Self& encoderEnforceMaxQueuedControlFrames(int32_t frames) {
    return set(options_.maxQueuedControlFrames, checkAtLeast(1, frames, "frames"));
  }
  // 2 by default.
  Self& decoderEnforceMaxConsecutiveEmptyDataFrames(int32_t frames) {
    return set(options_.maxEmptyDataFrames, checkAtLeast(1, frames, "frames"));
  }
  // Those under 8 KiB that do not end their block. 16 by default.
  Self& decoderEnforceMaxSmallContinuationFrames(int32_t frames) {
    return set(options_.maxSmallContinuationFrames, checkAtLeast(1, frames, "frames"));
  }
  // For servers: how long a block of headers may take to come, to the second, not counting the time in which the
  // connection is paused. No other frame can pass such a block. 60 s by default, and zero lifts the limit.
  Self& requestHeadTimeout(Duration timeout) {
    if (timeout < Duration()) throw IllegalArgumentException("requestHeadTimeout must not be negative");
    return set(options_.requestHeadTimeout, timeout);
  }

  // For servers: a connection that has had no stream and no queued write for this long ends as a drained one does, with
  // GOAWAY. Pings do not keep it open. 75 s by default, and zero lifts the limit. The end may come a fifth later.
  Self& idleTimeout(Duration timeout) {
    if (timeout < Duration()) throw IllegalArgumentException("idleTimeout must not be negative");
    return set(options_.idleTimeout, timeout);
  }

 protected:
  template <class Field, class Value>
  Self& set(Field& field, Value&& value) {
    field = std::forward<Value>(value);
    return static_cast<Self&>(*this);
  }

  Http2Options options_;
};

}  // namespace netty::internal
