// HTTP/3's error codes (RFC 9114, section 8.1, and RFC 9204, section 6), and its exceptions.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/util/exceptions.h"

namespace netty {

enum class Http3ErrorCode : int64_t {
  kH3NoError = 0x100,
  kH3GeneralProtocolError,
  kH3InternalError,
  kH3StreamCreationError,
  kH3ClosedCriticalStream,
  kH3FrameUnexpected,
  kH3FrameError,
  kH3ExcessiveLoad,
  kH3IdError,
  kH3SettingsError,
  kH3MissingSettings,
  kH3RequestRejected,  // The server has not processed the request, so it is safe to send again.
  kH3RequestCancelled,
  kH3RequestIncomplete,
  kH3MessageError,
  kH3ConnectError,
  kH3VersionFallback,
  kQpackDecompressionFailed = 0x200,
  kQpackEncoderStreamError,
  kQpackDecoderStreamError,
};

// The number that a stream's shutdown() and a connection's close() take.
constexpr int64_t codeOf(Http3ErrorCode error) { return static_cast<int64_t>(error); }

// In exceptionCaught(), it says that the channel is closing with this error.
class Http3Exception : public IOException {
 public:
  Http3Exception(Http3ErrorCode errorCode, std::string message)
      : IOException(std::move(message)), errorCode_(errorCode) {}
  Http3ErrorCode errorCode() const { return errorCode_; }

 private:
  Http3ErrorCode errorCode_;
};

// A message is malformed, cut short or too large. That ends its stream, and the connection goes on.
class Http3HeadersValidationException final : public Http3Exception {
 public:
  using Http3Exception::Http3Exception;
};

}  // namespace netty
