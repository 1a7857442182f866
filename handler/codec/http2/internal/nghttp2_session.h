// Nghttp2Session owns one nghttp2_session. It sets the session up, hands frames to the session's queue, and carries
// exceptions across nghttp2's callbacks. One thread at a time.
#pragma once

#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options.h"

namespace netty::internal {

class Nghttp2Session {
 public:
  // `setCallbacks` fills in the callbacks, to each of which nghttp2 passes `userData`. The first SETTINGS are queued.
  Nghttp2Session(const Http2Options& options, void (*setCallbacks)(nghttp2_session_callbacks*), void* userData);

  nghttp2_session* get() const { return session_.get(); }

  // Runs the body of a callback. Nothing may be thrown through nghttp2, so an exception is kept for takeThrown(), and
  // nghttp2 gets a fatal error code instead.
  template <class Body>
  auto runCallback(Body body) noexcept -> decltype(body()) {
    try {
      return body();
    } catch (...) {
      thrown_ = Throwable::current();
      return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
  }
  // Null unless a callback has thrown.
  Throwable takeThrown() { return std::exchange(thrown_, {}); }

  // Gives back a result of nghttp2, or throws Http2Exception if the result says that the frame could not be queued.
  static int checked(int result, std::string_view frameName) {
    if (result < 0) throwUnwritable(result, frameName);
    return result;
  }

  void submitSettings(const Http2Settings& settings);
  void submitPing(int64_t content);
  // Stream 0 is the connection. The window stops growing at the protocol's maximum.
  void widenWindow(int32_t id, int32_t increment);
  // Opens stream 1, whose request has gone over HTTP/1.1. A server passes the settings that came with it.
  void upgrade(const Http2Settings& peerSettings);
  void submitReset(int32_t id, Http2Error error);
  // An id of -1 opens a stream, whose id is returned. Call noteHeadersLeftQueue() when the frame is sent or dropped.
  int32_t submitHeaders(int32_t id, const Http2Headers& headers, bool endStream);
  // Has the next stream open with this id.
  void skipToStream(int32_t id);
  void noteHeadersLeftQueue() { --queuedHeaders_; }

  // How many frames wait in nghttp2's queue, other than HEADERS.
  size_t queuedControlFrames() const {
    const size_t queued = nghttp2_session_get_outbound_queue_size(get());
    return queued - std::min(queued, queuedHeaders_);
  }
  // Whether nghttp2 knows the stream as open or half closed.
  bool hasStream(int32_t id) const { return nghttp2_session_get_stream_local_close(get(), id) >= 0; }
  bool hasSendWindow(int32_t id) const {
    return nghttp2_session_get_remote_window_size(get()) > 0 &&
           nghttp2_session_get_stream_remote_window_size(get(), id) > 0;
  }
  bool isTooLarge(size_t frameSize) const {
    return frameSize > Http2CodecUtil::kMaxFrameSizeLowerBound &&
           frameSize > nghttp2_session_get_local_settings(get(), NGHTTP2_SETTINGS_MAX_FRAME_SIZE);
  }

  // These are what our latest SETTINGS have announced.
  int64_t maxHeaderListSize() const { return maxHeaderListSize_; }
  int64_t maxConcurrentStreams() const { return maxConcurrentStreams_; }
  bool allowsProtocolHeader() const { return allowsProtocolHeader_; }

 private:
  [[noreturn]] static void throwUnwritable(int result, std::string_view frameName);

  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_{nullptr, nghttp2_session_del};
  Throwable thrown_;
  size_t queuedHeaders_ = 0;
  int64_t maxHeaderListSize_ = Http2CodecUtil::kDefaultHeaderListSize;
  int64_t maxConcurrentStreams_ = Http2CodecUtil::kSmallestMaxConcurrentStreams;
  bool allowsProtocolHeader_ = false;
};

inline std::string_view textOf(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace netty::internal
