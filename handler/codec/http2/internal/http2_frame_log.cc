#include "netty_cpp/handler/codec/http2/internal/http2_frame_log.h"

#include <span>

#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

std::string describe(const nghttp2_frame& frame) {
  const bool endsStream = (frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
  const bool isAck = (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0;
  const int32_t id = frame.hd.stream_id;
  switch (frame.hd.type) {
    case NGHTTP2_DATA:
      return fmt::format("DATA: streamId={} endStream={} length={}", id, endsStream, frame.hd.length);
    case NGHTTP2_HEADERS:
      return fmt::format("HEADERS: streamId={} endStream={} length={}", id, endsStream, frame.hd.length);
    case NGHTTP2_RST_STREAM:
      return fmt::format("RST_STREAM: streamId={} errorCode={}", id, frame.rst_stream.error_code);
    case NGHTTP2_SETTINGS: {
      std::string text = fmt::format("SETTINGS: ack={}", isAck);
      for (const auto& [key, value] : std::span(frame.settings.iv, frame.settings.niv)) {
        text += fmt::format(" {}={}", key, value);
      }
      return text;
    }
    case NGHTTP2_PING:
      return fmt::format("PING: ack={}", isAck);
    case NGHTTP2_GOAWAY:
      return fmt::format("GO_AWAY: lastStreamId={} errorCode={}", frame.goaway.last_stream_id, frame.goaway.error_code);
    case NGHTTP2_WINDOW_UPDATE:
      return fmt::format("WINDOW_UPDATE: streamId={} windowSizeIncrement={}", id,
                         frame.window_update.window_size_increment);
    default:
      return fmt::format("OTHER: frameType={} streamId={} length={}", frame.hd.type, id, frame.hd.length);
  }
}

}  // namespace

void Http2FrameLog::log(std::string_view direction, const nghttp2_frame& frame) const {
  if (!logger_->isEnabled()) return;
  InternalLogger(logger_->name())
      .log(logger_->level(), "[id: 0x{}] {} {}", channelId_ ? channelId_->asShortText() : "", direction,
           describe(frame));
}

}  // namespace netty::internal
