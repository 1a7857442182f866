// Http2SessionHandler drives an Http2Session from a pipeline: it gives the session the channel's bytes, sends the
// session's output while there is room, keeps the clocks, and closes the channel. Its subclass takes the session's
// events. http2_connection_handler.h states the behaviour.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/http/internal/idle_watch.h"
#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/durations.h"

namespace netty::internal {

class Http2Session;
struct Http2Notice;

class Http2SessionHandler : public ChannelDuplexHandler, private IdleWatch {
 public:
  ~Http2SessionHandler() override;

  // How long close() lets open streams go on after its GOAWAY. -1 means without limit.
  int64_t gracefulShutdownTimeoutMillis() const { return gracefulShutdownTimeoutMillis_; }
  void gracefulShutdownTimeoutMillis(InMillis<int64_t> millis);

  bool isSharable() const final { return false; }
  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelRegistered(ChannelHandlerContext& ctx) override;
  void channelUnregistered(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  // Passes the message on, after the frames that can go.
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 protected:
  explicit Http2SessionHandler(const Http2Options& options);

  // The rest is for the library's subclasses.
  Http2Session& session() const { return *session_; }
  // Stream channels count their own waiting data. If the connection did, one stalled stream would stop the others.
  void setHasStreamChannels(bool has) { hasStreamChannels_ = has; }
  // Throws if the frame cannot be written. False if the promise has been cancelled or failed. Call fireEvents() or
  // writeAhead() afterwards.
  bool submit(ChannelHandlerContext& ctx, Http2Frame& frame, const ChannelPromise& promise);
  void sendWhatWaits(ChannelHandlerContext& ctx) { send(ctx, Urgency::kWhileWritable); }
  bool hasEnded() const { return hasEnded_; }
  void fireEvents(ChannelHandlerContext& ctx);
  // The same, but first writes what can go, so that a flush which starts past this handler still sends it.
  void writeAhead(ChannelHandlerContext& ctx);
  // For a callback that has much work left. Reading stops, and the later events wait, until `rest` has run in the next
  // turn. If the channel closes first, `rest` runs then. It must not throw.
  void continueNextTurn(ChannelHandlerContext& ctx, std::function<void()> rest);
  // Sends GOAWAY and closes. A cause that is not null comes back through takeFailure().
  void fail(ChannelHandlerContext& ctx, Http2Error error, Throwable cause);

 private:
  enum class Urgency : uint8_t { kWhileWritable, kAtOnce };
  enum class Closing : uint8_t { kAbruptly, kGracefully };

  struct Postponed {
    std::function<void()> rest;
    ReadPause pause;
    bool isDue = false;
  };

  // The session's events come one at a time, in order, and never inside each other.
  virtual void takeFrame(ChannelHandlerContext& ctx, Ref<Http2Frame>&& frame) = 0;
  virtual void takeStreamEvent(ChannelHandlerContext& ctx, Http2FrameStreamEvent&& event) = 0;
  virtual void takeNotice(ChannelHandlerContext& ctx, Http2Notice& notice) = 0;
  virtual void takeFailure(ChannelHandlerContext& ctx, const Throwable& cause) = 0;
  // The channel has closed or the handler has been removed, and every event has been taken. It may come again.
  virtual void takeEnd() = 0;

  bool finishPostponed();
  void send(ChannelHandlerContext& ctx, Urgency urgency);
  bool writeOutput(ChannelHandlerContext& ctx, Urgency urgency);
  bool hasRoom(ChannelHandlerContext& ctx) const;
  ChannelPromise countInFlight(ChannelHandlerContext& ctx, int32_t size);
  void showBacklog(ChannelHandlerContext& ctx);
  void readWhileDataWaits(ChannelHandlerContext& ctx);
  bool admitsData(ChannelHandlerContext& ctx, const ChannelPromise& promise);
  void watchClock(ChannelHandlerContext& ctx);
  bool isIdle(ChannelHandlerContext& ctx) override;
  void onIdle(ChannelHandlerContext& ctx) override;
  void closeNow(ChannelHandlerContext& ctx, Closing manner = Closing::kAbruptly);
  void end(ChannelHandlerContext& ctx);

  const std::unique_ptr<Http2Session> session_;
  int64_t gracefulShutdownTimeoutMillis_;
  const Duration idleTimeout_;
  std::vector<ChannelPromise> closePromises_;
  ScheduledFuture closeTimer_;
  ScheduledFuture clockTimer_;
  ReadPauseOverride mustRead_;
  std::unique_ptr<Postponed> postponed_;
  int64_t bytesInFlight_ = 0;        // It is counted only without stream channels.
  int32_t lastSendWindow_ = 65'535;  // As isIdle() last saw it. Every connection starts with this one.
  int32_t eventsInPause_ = 0;
  bool hasStreamChannels_ = false;
  bool isBacklogged_ = false;
  bool awaitsRoom_ = false;
  bool reading_ = false;
  bool firing_ = false;
  bool sending_ = false;
  bool sendAgain_ = false;
  bool outputEnded_ = false;
  bool hasEnded_ = false;
};

}  // namespace netty::internal
