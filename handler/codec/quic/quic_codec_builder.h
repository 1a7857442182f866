// QuicCodecBuilder, the settings that the builders of a server's and a client's codec share. `B` is the builder, which
// is a value. A setter throws IllegalArgumentException for a value that is out of range.
//
// A codec goes on a datagram channel's own loop, and carries any number of connections. Closing that channel closes
// them, and waits for those that still have data to deliver. Draining it drains them and their streams, refuses new
// ones, and closes it with the last.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <utility>

#include "netty_cpp/handler/codec/quic/internal/quic_options.h"
#include "netty_cpp/handler/codec/quic/quic_channel.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

template <class B>
class QuicCodecBuilder {
 public:
  // One of these two is needed. The provider is asked for each connection, on its loop and before it has handlers or
  // addresses, so a server can change its certificate as it runs.
  B& sslContext(Ref<QuicSslContext> context) {
    if (!context) throw NullPointerException("the QuicSslContext is null");
    if (context->isServer() != options_.isServer)
      throw IllegalArgumentException("the QuicSslContext is for the other side");
    return sslEngineProvider([context](QuicChannel& channel) { return context->newEngine(channel.alloc()); });
  }
  B& sslEngineProvider(std::function<QuicSslEngine(QuicChannel&)> provider) {
    return set(options_.sslEngineProvider, std::move(provider));
  }

  // A connection closes after this long without a packet, or after the peer's timeout if that is shorter. It is 30 s by
  // default, and zero lifts ours. A side keeps the connection alive while it has opened a stream that awaits an answer.
  B& maxIdleTimeout(Duration timeout) {
    return set(options_.maxIdleTimeout, atMost(kLongest, timeout, "maxIdleTimeout"));
  }
  // 10 s by default. It must be positive.
  B& handshakeTimeout(Duration timeout) {
    if (timeout == Duration()) throw IllegalArgumentException("handshakeTimeout must be positive");
    return set(options_.handshakeTimeout, atMost(kLongest, timeout, "handshakeTimeout"));
  }

  // How many bytes the peer may send past what has been read: 10 MiB for all streams together, and 1 MiB for each.
  B& initialMaxData(int64_t bytes) { return set(options_.maxData, internal::checkVarint(bytes, "initialMaxData")); }
  B& initialMaxStreamDataBidirectionalLocal(int64_t bytes) { return setWindow(options_.maxStreamDataBidiLocal, bytes); }
  B& initialMaxStreamDataBidirectionalRemote(int64_t bytes) {
    return setWindow(options_.maxStreamDataBidiRemote, bytes);
  }
  B& initialMaxStreamDataUnidirectional(int64_t bytes) { return setWindow(options_.maxStreamDataUni, bytes); }
  // How many streams the peer may have open: 100 and 16. A stream counts until its channel has closed.
  B& initialMaxStreamsBidirectional(int64_t streams) { return setStreams(options_.maxStreamsBidi, streams); }
  B& initialMaxStreamsUnidirectional(int64_t streams) { return setStreams(options_.maxStreamsUni, streams); }

  // Turns datagrams on (RFC 9221). Past the first length, the oldest unread one is dropped. Past the second, writes
  // wait.
  B& datagram(int32_t recvQueueLen, int32_t sendQueueLen) {
    options_.datagramRecvQueueLength = internal::checkAtLeast(1, recvQueueLen, "recvQueueLen");
    return set(options_.datagramSendQueueLength, internal::checkAtLeast(1, sendQueueLen, "sendQueueLen"));
  }

  // CUBIC by default.
  B& congestionControlAlgorithm(QuicCongestionControlAlgorithm algorithm) {
    return set(options_.congestionControl, algorithm);
  }
  // Packets start at 1,200 bytes, and grow to the first of these, 1,452 by default, if the path proves to carry that.
  B& maxSendUdpPayloadSize(int32_t bytes) { return setPayloadSize(options_.maxSendUdpPayloadSize, bytes); }
  B& maxRecvUdpPayloadSize(int32_t bytes) { return setPayloadSize(options_.maxRecvUdpPayloadSize, bytes); }
  B& maxAckDelay(Duration delay) {
    return set(options_.maxAckDelay, atMost(std::chrono::seconds(16), delay, "maxAckDelay"));
  }
  B& ackDelayExponent(int32_t exponent) {
    return set(options_.ackDelayExponent, internal::checkInRange(0, 20, exponent, "ackDelayExponent"));
  }
  // Whether a client may move to another address on purpose. On by default.
  B& activeMigration(bool enable) { return set(options_.activeMigration, enable); }
  B& activeConnectionIdLimit(int32_t limit) {
    return set(options_.activeConnectionIdLimit, internal::checkInRange(2, 8, limit, "activeConnectionIdLimit"));
  }
  // 8 to 20 bytes, and 20 by default.
  B& localConnectionIdLength(int32_t length) {
    return set(options_.connectionIdLength, internal::checkInRange(8, 20, length, "localConnectionIdLength"));
  }

  B clone() const { return static_cast<const B&>(*this); }

 protected:
  explicit QuicCodecBuilder(bool isServer) { options_.isServer = isServer; }

  template <class Field, class Value>
  B& set(Field& field, Value&& value) {
    field = std::forward<Value>(value);
    return static_cast<B&>(*this);
  }

  internal::QuicOptions options_;

 private:
  static constexpr std::chrono::hours kLongest{24 * 365};

  static Duration atMost(Duration most, Duration value, const char* name) {
    if (value < Duration() || value > most) throw IllegalArgumentException(std::string(name) + " is out of range");
    return value;
  }
  B& setWindow(int64_t& field, int64_t bytes) { return set(field, internal::checkVarint(bytes, "a stream's window")); }
  B& setStreams(int64_t& field, int64_t streams) {
    return set(field, internal::checkInRange(0, INT32_MAX, streams, "a number of streams"));
  }
  B& setPayloadSize(int32_t& field, int32_t bytes) {
    return set(field, internal::checkInRange(1200, 65'527, bytes, "a payload's size"));
  }
};

}  // namespace netty
