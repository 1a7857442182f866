// Http2StreamPool opens streams to one server, on as few HTTP/2 connections as the server's limit allows.
//
//   auto pool = make<Http2StreamPool>(bootstrap.remoteAddress("backend", 8080));
//   pool->acquire(make<Mine>()).addListener([](const Future<Ref<Http2StreamChannel>>& stream) { ... });
//
// There is nothing to release: a stream's place is free once the stream has closed. So close a stream that you do not
// use. The pool never sends a request again; a stream that a GOAWAY refuses gets that frame as an event.
//
// Counted and thread-safe. Dropping the last Ref closes the pool. All of its connections, streams and futures belong to
// one loop of the bootstrap's group, so make a pool for each loop to use several. Listeners and handlers may call it.
#pragma once

#include <chrono>
#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/transport/bootstrap/bootstrap.h"

namespace netty {

// Each count must be positive. A time of zero means no limit.
struct Http2StreamPoolConfig {
  // The connections that take new streams. Those that only finish their last streams do not count.
  int32_t maxConnections = 4;
  // The server's own limit applies where it is lower.
  int32_t maxStreamsPerConnection = 1000;
  // Past this many waiting callers, acquiring fails at once with IllegalStateException.
  int32_t maxPendingAcquires = 1024;
  // The whole wait for a stream. Past it: TimeoutException.
  Duration acquireTimeout = std::chrono::seconds(30);
  // From the start of connecting until the server's settings have come.
  Duration connectTimeout = std::chrono::seconds(10);
  // A connection that has had no stream for this long is closed.
  Duration idleTimeout = std::chrono::seconds(60);
  // An older connection takes no new stream, and closes with its last.
  Duration maxAge = Duration();
  Http2FrameCodecBuilder codec = Http2FrameCodecBuilder::forClient();
};

class Http2StreamPool final : public ReferenceCounted {
 public:
  // The bootstrap needs a group, a channel class and a remote address. Its handler, if it has one, adds what goes
  // before HTTP/2, such as an SslHandler that offers "h2". The pool adds the codec and the multiplexer.
  explicit Http2StreamPool(const Bootstrap& bootstrap, Http2StreamPoolConfig config = {});
  ~Http2StreamPool() override;

  // Takes the stream's handler, or a callable that initializes the stream. Callers are served in order, and may cancel.
  // If a connection cannot be made and the pool has no other, all who wait fail with the cause.
  template <class H>
  Future<Ref<Http2StreamChannel>> acquire(H&& handler) {
    return acquireWith(internal::toHandler(std::forward<H>(handler)));
  }

  // Fails the waiting and later callers with IllegalStateException, and closes each connection after its last stream.
  // The future succeeds when no connection is left.
  Future<void> closeAsync();

  EventLoop& eventLoop() const;

 private:
  class Core;
  class Connection;

  Future<Ref<Http2StreamChannel>> acquireWith(Ref<ChannelHandler> handler);

  const Ref<Core> core_;  // The connections own it too, since they may outlive the pool.
};

}  // namespace netty
