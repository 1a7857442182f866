// Http2FrameScreen hands the peer's bytes to nghttp2 frame by frame, and looks at the start of each frame first.
// nghttp2 never shows the frames that it ignores, such as those on closed streams, and some of its versions end the
// connection for the fault of one stream. The screen answers such frames itself, the same way on every version. One
// thread at a time.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/http2/internal/http2_session_state.h"

namespace netty::internal {

class Http2FrameScreen {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  explicit Http2FrameScreen(Http2SessionState& connection)
      : connection_(connection),
        bytesLeft_(connection.options.isServer ? Http2CodecUtil::kConnectionPreface.size() : 0) {}

  // Gives zero, or nghttp2's code for a fatal error. Throws Http2Exception for a fault of the connection. DATA reaches
  // nghttp2's callbacks as parts of `input`.
  int receive(std::string_view input, TimePoint now);

  // When the block of headers began that has come only in part, if there is such a block.
  std::optional<TimePoint> unfinishedBlockStart() const {
    return blockGoesOn_ || (isHeaderFrame_ && bytesLeft_ > 0) ? std::optional(blockStart_) : std::nullopt;
  }

 private:
  // A frame's head is its header, and as much of its payload as the screen needs.
  static constexpr size_t kLongestHead = Http2CodecUtil::kFrameHeaderLength + 4;

  int feed(std::string_view bytes);
  void beginFrame(std::string_view head, TimePoint now);
  void screenData(const nghttp2_frame_hd& header, std::string_view payload);
  void screenIfClosed(const nghttp2_frame_hd& header);
  bool admitsWindowUpdate(int32_t id, int32_t increment);
  void copyIfNoticed(const nghttp2_frame_hd& header);

  Http2SessionState& connection_;
  size_t bytesLeft_;  // Of the present frame, or of the client's preface.
  TimePoint blockStart_;
  Ref<Http2Notice> copy_;                     // Of the present frame, if it is one that the reader does not report.
  std::array<char, kLongestHead> head_ = {};  // A head that the end of the input has cut.
  uint8_t headSize_ = 0;
  bool dropsFrame_ = false;
  bool isHeaderFrame_ = false;
  bool blockGoesOn_ = false;  // Whether the next frame must be a CONTINUATION.
};

}  // namespace netty::internal
