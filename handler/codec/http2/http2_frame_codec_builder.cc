#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using internal::checkAtLeast;

Http2FrameCodecBuilder& Http2FrameCodecBuilder::initialSettings(Http2Settings settings) {
  options_.settings = std::move(settings);
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::gracefulShutdownTimeoutMillis(int64_t millis) {
  if (millis < -1) throw IllegalArgumentException("gracefulShutdownTimeoutMillis must be at least -1");
  options_.gracefulShutdownTimeoutMillis = millis;
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::decoderEnforceMaxRstFramesPerWindow(int32_t maxResets,
                                                                                    int32_t secondsPerWindow) {
  options_.resetWindow = std::chrono::seconds(checkAtLeast(1, secondsPerWindow, "secondsPerWindow"));
  options_.maxResets = checkAtLeast(1, maxResets, "maxResets");
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::encoderEnforceMaxQueuedControlFrames(int32_t frames) {
  options_.maxQueuedControlFrames = checkAtLeast(1, frames, "frames");
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::decoderEnforceMaxConsecutiveEmptyDataFrames(int32_t frames) {
  options_.maxEmptyDataFrames = checkAtLeast(1, frames, "frames");
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::decoderEnforceMaxSmallContinuationFrames(int32_t frames) {
  options_.maxSmallContinuationFrames = checkAtLeast(1, frames, "frames");
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::requestHeadTimeout(Duration timeout) {
  if (timeout < Duration()) throw IllegalArgumentException("requestHeadTimeout must not be negative");
  options_.requestHeadTimeout = timeout;
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::idleTimeout(Duration timeout) {
  if (timeout < Duration()) throw IllegalArgumentException("idleTimeout must not be negative");
  options_.idleTimeout = timeout;
  return *this;
}

Http2FrameCodecBuilder& Http2FrameCodecBuilder::frameLogger(Http2FrameLogger logger) {
  options_.frameLogger = std::move(logger);
  return *this;
}

}  // namespace netty
