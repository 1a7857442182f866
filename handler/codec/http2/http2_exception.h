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
  class StreamException;

  Http2Exception(Http2Error error, std::string message, Throwable cause = {})
      : Exception(std::move(message), std::move(cause)), error_(error) {}
  Http2Error error() const { return error_; }

  // An Http2FrameListener throws these, to end the connection or to reset one stream.
  static Http2Exception connectionError(Http2Error error, std::string message, Throwable cause = {}) {
    return {error, std::move(message), std::move(cause)};
  }
  static StreamException streamError(int32_t id, Http2Error error, std::string message, Throwable cause = {});
  static bool isStreamError(const Http2Exception& exception) { return streamId(exception) != 0; }
  // Zero for an error of the connection.
  static int32_t streamId(const Http2Exception& exception);

 private:
  Http2Error error_;
};

// How an Http2ConnectionHandler knows the failure of one stream. The connection goes on.
class Http2Exception::StreamException : public Http2Exception {
 public:
  StreamException(int32_t streamId, Http2Error error, std::string message, Throwable cause = {})
      : Http2Exception(error, std::move(message), std::move(cause)), streamId_(streamId) {}
  int32_t streamId() const { return streamId_; }

 private:
  int32_t streamId_;
};

inline Http2Exception::StreamException Http2Exception::streamError(int32_t id, Http2Error error, std::string message,
                                                                   Throwable cause) {
  return {id, error, std::move(message), std::move(cause)};
}

inline int32_t Http2Exception::streamId(const Http2Exception& exception) {
  const auto* ofStream = dynamic_cast<const StreamException*>(&exception);
  return ofStream != nullptr ? ofStream->streamId() : 0;
}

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
