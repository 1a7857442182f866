// Http2FrameCodecBuilder makes an Http2FrameCodec for each connection. It is a value.
//
//   ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(streamInitializer));
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"

namespace netty {

class Http2FrameCodecBuilder {
 public:
  static Http2FrameCodecBuilder forServer() { return Http2FrameCodecBuilder(true); }
  static Http2FrameCodecBuilder forClient() { return Http2FrameCodecBuilder(false); }

  // What it leaves out keeps the value of Http2Settings::defaultSettings().
  Http2FrameCodecBuilder& initialSettings(Http2Settings settings);
  // How long close() lets open streams go on after its GOAWAY: by default not at all; -1 means without limit.
  Http2FrameCodecBuilder& gracefulShutdownTimeoutMillis(int64_t millis);
  Http2FrameCodecBuilder& frameLogger(Http2FrameLogger logger);

  // Past any of these, the connection ends with ENHANCE_YOUR_CALM. Each count must be positive.
  // For servers: the resets that a peer sends or provokes, but for those after a complete response. 200 in 30 s by
  // default.
  Http2FrameCodecBuilder& decoderEnforceMaxRstFramesPerWindow(int32_t maxResets, int32_t secondsPerWindow);
  // Acknowledgements and resets that wait for a peer that does not read. 10,000 by default.
  Http2FrameCodecBuilder& encoderEnforceMaxQueuedControlFrames(int32_t frames);
  // 2 by default.
  Http2FrameCodecBuilder& decoderEnforceMaxConsecutiveEmptyDataFrames(int32_t frames);
  // Those under 8 KiB that do not end their block. 16 by default.
  Http2FrameCodecBuilder& decoderEnforceMaxSmallContinuationFrames(int32_t frames);
  // For servers: how long a block of headers may take to come, to the second, not counting the time in which the
  // connection is paused. No other frame can pass such a block. 60 s by default, and zero lifts the limit.
  Http2FrameCodecBuilder& requestHeadTimeout(Duration timeout);

  // For servers: a connection that has had no stream and no queued write for this long ends as a drained one does, with
  // GOAWAY. Pings do not keep it open. 75 s by default, and zero lifts the limit. The end may come a fifth later.
  Http2FrameCodecBuilder& idleTimeout(Duration timeout);

  Ref<Http2FrameCodec> build() const { return make<Http2FrameCodec>(options_); }

 private:
  explicit Http2FrameCodecBuilder(bool isServer) { options_.isServer = isServer; }

  internal::Http2Options options_;
};

}  // namespace netty
