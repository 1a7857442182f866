// Http2FrameCodec turns a connection's bytes into Http2Frames and back. Http2FrameCodecBuilder makes one. Most programs
// follow it with an Http2MultiplexHandler; one that does not must answer each Http2DataFrame with an
// Http2WindowUpdateFrame, or the stream stalls.
//
// Data waits for the peer's windows, and everything for the channel to be writable. A flush during a read takes effect
// when the read is complete. Once reading has begun it goes on, whatever autoRead says. A ReadPause on the
// connection stops it, unless data waits for a window update and the pause is a later handler's or the user's. close()
// sends GOAWAY first. So does a ChannelDrainEvent, after which the connection closes with its last stream; a server
// still serves the requests that cross that GOAWAY. Threads: its executor only, but for newStream(). Re-entrancy: later
// handlers and listeners may write, flush and close at any point.
#pragma once

#include <memory>
#include <vector>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/http/internal/idle_watch.h"
#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/read_pause.h"

namespace netty {
namespace internal {

class Http2Session;

}  // namespace internal

class Http2FrameCodec final : public ChannelDuplexHandler, private internal::IdleWatch {
 public:
  // For the builder.
  explicit Http2FrameCodec(const internal::Http2Options& options);
  ~Http2FrameCodec() override;

  bool isServer() const { return isServer_; }
  // For a client. It opens with its first headers, which wait while the server has as many streams as it allows.
  Ref<Http2FrameStream> newStream() const;
  // How many streams our latest settings allow the peer.
  int64_t maxConcurrentStreams() const;

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelRegistered(ChannelHandlerContext& ctx) override;
  void channelUnregistered(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 private:
  enum class Urgency : uint8_t { kWhileWritable, kAtOnce };
  enum class Closing : uint8_t { kAbruptly, kGracefully };

  void send(ChannelHandlerContext& ctx, Urgency urgency);
  bool writeOutput(ChannelHandlerContext& ctx, Urgency urgency);
  void readWhileDataWaits(ChannelHandlerContext& ctx);
  bool admitsData(ChannelHandlerContext& ctx, const ChannelPromise& promise);
  void watchClock(ChannelHandlerContext& ctx);
  bool isIdle(ChannelHandlerContext& ctx) override;
  void onIdle(ChannelHandlerContext& ctx) override;
  void fireEvents(ChannelHandlerContext& ctx);
  void closeNow(ChannelHandlerContext& ctx, Closing manner = Closing::kAbruptly);
  void end(ChannelHandlerContext& ctx);

  const std::unique_ptr<internal::Http2Session> session_;
  const int64_t gracefulShutdownTimeoutMillis_;
  const Duration idleTimeout_;
  const bool isServer_;
  std::vector<ChannelPromise> closePromises_;
  ScheduledFuture closeTimer_;
  ScheduledFuture clockTimer_;
  ReadPauseOverride mustRead_;
  int32_t lastSendWindow_ = 65'535;  // As isIdle() last saw it. Every connection starts with this one.
  int32_t eventsInPause_ = 0;
  bool reading_ = false;
  bool firing_ = false;
  bool sending_ = false;
  bool sendAgain_ = false;
  bool outputEnded_ = false;
};

}  // namespace netty
