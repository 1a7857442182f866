// What the builders of an Http2ConnectionHandler collect.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "netty_cpp/handler/codec/http/internal/idle_watch.h"
#include "netty_cpp/handler/codec/http2/http2_frame_logger.h"
#include "netty_cpp/handler/codec/http2/http2_settings.h"
#include "netty_cpp/util/durations.h"

namespace netty::internal {

struct Http2Options {
  // What the first SETTINGS frame holds.
  Http2Settings firstSettings() const {
    Http2Settings first = Http2Settings::defaultSettings().copyFrom(settings);
    return isServer ? first : first.put(Http2Settings::kEnablePush, 0);
  }

  bool isServer = true;
  Http2Settings settings = Http2Settings::defaultSettings();
  int64_t gracefulShutdownTimeoutMillis = 0;
  bool decoupleCloseAndGoAway = false;
  std::optional<Http2FrameLogger> frameLogger;
  Duration requestHeadTimeout = std::chrono::seconds(60);
  Duration idleTimeout = kDefaultIdleTimeout;
  int32_t maxResets = 200;
  std::chrono::seconds resetWindow{30};
  int32_t maxQueuedControlFrames = 10'000;
  int32_t maxEmptyDataFrames = 2;
  int32_t maxSmallContinuationFrames = 16;
};

}  // namespace netty::internal
