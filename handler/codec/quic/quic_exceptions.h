// QUIC's error codes (RFC 9000, section 20.1), and the exceptions of its connections and streams.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/quic/quic_events.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

// A peer may send any other number too.
enum class QuicTransportError : int64_t {
  kNoError,
  kInternalError,
  kConnectionRefused,
  kFlowControlError,
  kStreamLimitError,
  kStreamStateError,
  kFinalSizeError,
  kFrameEncodingError,
  kTransportParameterError,
  kConnectionIdLimitError,
  kProtocolViolation,
  kInvalidToken,
  kApplicationError,
  kCryptoBufferExceeded,
  kKeyUpdateError,
  kAeadLimitReached,
  kNoViablePath,
};

// In a QuicChannel's exceptionCaught(), it says that the connection is closing with this error.
class QuicException : public IOException {
 public:
  QuicException(std::string message, QuicTransportError error) : IOException(std::move(message)), error_(error) {}
  QuicTransportError error() const { return error_; }

 private:
  QuicTransportError error_;
};

// The peer has given up its side of a stream, so the stream's input is cut short. Our side may go on.
class QuicStreamResetException final : public QuicException {
 public:
  explicit QuicStreamResetException(int64_t applicationProtocolCode)
      : QuicException("the peer has reset the stream with code " + std::to_string(applicationProtocolCode),
                      QuicTransportError::kApplicationError),
        code_(applicationProtocolCode) {}
  int64_t applicationProtocolCode() const { return code_; }

 private:
  int64_t code_;
};

// A connection has ended before its handshake or one of its streams did.
class QuicClosedChannelException : public ClosedChannelException {
 public:
  explicit QuicClosedChannelException(std::string message, Throwable cause = {})
      : ClosedChannelException(std::move(message), std::move(cause)) {}
  explicit QuicClosedChannelException(QuicConnectionCloseEvent event)
      : ClosedChannelException("the peer has closed the connection with " + event.toString()),
        event_(std::move(event)) {}

  // Nothing unless the peer has closed the connection.
  const std::optional<QuicConnectionCloseEvent>& event() const { return event_; }

 private:
  std::optional<QuicConnectionCloseEvent> event_;
};

class QuicTimeoutClosedChannelException final : public QuicClosedChannelException, public internal::TimedOut {
 public:
  using QuicClosedChannelException::QuicClosedChannelException;
};

}  // namespace netty
