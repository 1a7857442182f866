// The user events of a QuicChannel. Each is a value. The channel also gets an SslHandshakeCompletionEvent.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/util/socket_address.h"

namespace netty {

// The peer has closed the connection. The channel closes next.
class QuicConnectionCloseEvent {
 public:
  QuicConnectionCloseEvent(bool applicationClose, int64_t error, std::string reason)
      : reason_(std::move(reason)), error_(error), applicationClose_(applicationClose) {}

  // Whether error() is the application's code, and not a QuicTransportError.
  bool isApplicationClose() const { return applicationClose_; }
  int64_t error() const { return error_; }
  bool isTlsError() const { return !applicationClose_ && extractTlsError(error_) >= 0; }
  // These are the peer's own bytes, which need not be text.
  const std::string& reason() const { return reason_; }
  // The TLS alert that a transport error stands for, or -1.
  static int32_t extractTlsError(int64_t error) { return error >> 8 == 1 ? static_cast<int32_t>(error & 0xff) : -1; }
  std::string toString() const;

 private:
  std::string reason_;
  int64_t error_;
  bool applicationClose_;
};

// Both sides take datagrams, so the channel may now be written ByteBufs of up to maxLength().
class QuicDatagramExtensionEvent {
 public:
  explicit QuicDatagramExtensionEvent(int32_t maxLength) : maxLength_(maxLength) {}
  int32_t maxLength() const { return maxLength_; }

 private:
  int32_t maxLength_;
};

// QuicChannel::peerAllowedStreams() has grown.
struct QuicStreamLimitChangedEvent {};

// A server gets these when its client's address changes. Test for a kind by its type.
class QuicPathEvent {
 public:
  class New;               // A packet has come from a new address, which the connection now probes.
  class Validated;         // The peer has answered there.
  class FailedValidation;  // It has not, so the connection stays with the old address.
  class PeerMigrated;      // The channel's addresses are now these.

  QuicPathEvent(SocketAddress local, SocketAddress remote) : local_(std::move(local)), remote_(std::move(remote)) {}
  QuicPathEvent(const QuicPathEvent&) = default;
  virtual ~QuicPathEvent() = default;

  const SocketAddress& local() const { return local_; }
  const SocketAddress& remote() const { return remote_; }

 private:
  SocketAddress local_;
  SocketAddress remote_;
};

class QuicPathEvent::New final : public QuicPathEvent {
  using QuicPathEvent::QuicPathEvent;
};
class QuicPathEvent::Validated final : public QuicPathEvent {
  using QuicPathEvent::QuicPathEvent;
};
class QuicPathEvent::FailedValidation final : public QuicPathEvent {
  using QuicPathEvent::QuicPathEvent;
};
class QuicPathEvent::PeerMigrated final : public QuicPathEvent {
  using QuicPathEvent::QuicPathEvent;
};

}  // namespace netty
