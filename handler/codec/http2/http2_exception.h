// HTTP/2's error codes (RFC 9113, section 7), and the exceptions that carry them.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_frame_stream.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

// A peer may send any other number too.
enum class Http2Error : uint32_t {
  kNoError,
  kProtocolError,
  kInternalError,
  kFlowControlError,
  kSettingsTimeout,
  kStreamClosed,
  kFrameSizeError,
  kRefusedStream,
  kCancel,
  kCompressionError,
  kConnectError,
  kEnhanceYourCalm,
  kInadequateSecurity,
  kHttp11Required,
};

// In exceptionCaught() of the connection, it says that GOAWAY has been sent and the connection is closing.
class Http2Exception : public Exception {
 public:
  Http2Exception(Http2Error error, std::string message) : Exception(std::move(message)), error_(error) {}
  Http2Error error() const { return error_; }

 private:
  Http2Error error_;
};

// One stream has failed. If the codec raises it, the stream is reset already. The connection goes on.
class Http2FrameStreamException : public Http2Exception {
 public:
  Http2FrameStreamException(Ref<Http2FrameStream> stream, Http2Error error, std::string message)
      : Http2Exception(error, std::move(message)), stream_(std::move(stream)) {}
  const Ref<Http2FrameStream>& stream() const { return stream_; }

 private:
  Ref<Http2FrameStream> stream_;
};

// Fired at an Http2MultiplexHandler, it gives its cause to the exceptionCaught() of every open stream.
class Http2MultiplexActiveStreamsException final : public Exception {
 public:
  explicit Http2MultiplexActiveStreamsException(Throwable cause) : Exception(std::move(cause)) {}
};

namespace internal {

// The exception itself or the nearest of its causes that is an Http2Exception, if there is one.
inline Throwable embeddedHttp2Exception(Throwable cause) {
  while (cause && !cause.is<Http2Exception>()) cause = cause.cause();
  return cause;
}

}  // namespace internal
}  // namespace netty
