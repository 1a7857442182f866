// Http2FrameLog turns the frames of one connection into lines for its Http2FrameLogger, if it has one.
#pragma once

#include <nghttp2/nghttp2.h>

#include <optional>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_frame_logger.h"
#include "netty_cpp/transport/channel_id.h"

namespace netty::internal {

class Http2FrameLog {
 public:
  explicit Http2FrameLog(std::optional<Http2FrameLogger> logger) : logger_(std::move(logger)) {}

  void setChannelId(ChannelId id) { channelId_ = id; }

  void received(const nghttp2_frame& frame) const {
    if (logger_) log("INBOUND", frame);
  }
  void sent(const nghttp2_frame& frame) const {
    if (logger_) log("OUTBOUND", frame);
  }

 private:
  void log(std::string_view direction, const nghttp2_frame& frame) const;

  const std::optional<Http2FrameLogger> logger_;
  std::optional<ChannelId> channelId_;
};

}  // namespace netty::internal
