#include "netty_cpp/handler/codec/http2/pool/http2_stream_pool.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <vector>

#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

using StreamPromise = Promise<Ref<Http2StreamChannel>>;
using TimePoint = std::chrono::steady_clock::time_point;

// A client has only the odd numbers below 2^31 for the streams of one connection.
constexpr int32_t kMaxStreamsInLife = 1'000'000'000;
// After a further connection has failed, the callers make do with the others for this long.
constexpr std::chrono::seconds kRetryDelay{1};

TimePoint endOf(TimePoint start, Duration limit) {
  return limit == Duration() ? TimePoint::max() : internal::deadlineAfter(start, limit);
}

// Gives null if the loop has shut down, in which case it closes the connections and so fails the callers.
ScheduledFuture trySchedule(EventLoop& loop, AnyRunnable task, Duration delay) {
  try {
    return loop.schedule(std::move(task), delay);
  } catch (const RejectedExecutionException&) {
    return {};
  }
}

void cancel(ScheduledFuture& timer) {
  if (timer) std::exchange(timer, {}).cancel();
}

}  // namespace

// The waiting callers and the connections. Only the loop uses it, but for the public members.
class Http2StreamPool::Core final : public ReferenceCounted {
 public:
  Core(const Bootstrap& bootstrap, Http2StreamPoolConfig chosen);

  void enqueue(const StreamPromise& promise, Ref<ChannelHandler> handler);
  // Serves the waiting callers in a task, so that none of them runs inside a connection's events.
  void serveLater();
  // A connection has ended before it could take a stream.
  void connectFailed(const Throwable& cause);
  void forget(const Connection& connection);
  void close();

  const Http2StreamPoolConfig config;
  const Ref<EventLoop> loop;
  Promise<void> closed;  // The constructor sets it last, so that a refused config leaves no broken promise.

 private:
  struct Waiter {
    StreamPromise promise;
    Ref<ChannelHandler> handler;
  };

  void serve();
  void connectIfAllowed();
  void failWaiters(const Throwable& cause);

  const Bootstrap bootstrap_;
  std::map<uint64_t, Waiter> waiters_;
  // The oldest come first and are filled first, so that those which a burst has added fall idle afterwards.
  std::vector<Ref<Connection>> connections_;
  ScheduledFuture retryTimer_;
  uint64_t lastTicket_ = 0;
  bool serving_ = false;
  bool serveQueued_ = false;
  bool closing_ = false;
};

// The last handler of one connection. It and the core own each other until the channel has closed.
class Http2StreamPool::Connection final : public ChannelDuplexHandler {
 public:
  // A connection only ever moves down this list. One that is retired takes no new stream.
  enum class State : uint8_t { kConnecting, kReady, kRetired };

  explicit Connection(Core& core) : core_(core), limit_(core.config.maxStreamsPerConnection) {}

  State state() const { return state_; }
  bool hasRoom() const { return state_ == State::kReady && streams_ < limit_ && channel_->isActive(); }

  void start(Bootstrap bootstrap) {
    bootstrap.handler([self = Ref(*this), first = Ref<ChannelHandler>(bootstrap.config().handler())](Channel& ch) {
      if (first) ch.pipeline().addLast(first);
      ch.pipeline().addLast(self->core_->config.codec.build(), make<Http2MultiplexHandler>(), self);
    });
    const ChannelFuture connected = bootstrap.connect();
    channel_ = connected.channel();
    watchClock();
    // A channel may close before its connect fails, and only the connect knows the cause.
    connected.addListener([self = Ref(*this)](const ChannelFuture& done) {
      if (!done.isSuccess()) return self->ended(done.cause());
      done.channel().closeFuture().addListener([self](const ChannelFuture&) {
        self->ended(ClosedChannelException("the connection closed before it could take a stream"));
      });
    });
  }

  void open(const StreamPromise& promise, const Ref<ChannelHandler>& handler) {
    // The stream counts from now, since its handler may already call the pool. On the loop, open() completes at once.
    ++streams_;
    if (++streamsInLife_ == kMaxStreamsInLife) retire();
    const Future<Ref<Http2StreamChannel>> opened = Http2StreamChannelBootstrap(channel_).handler(handler).open();
    if (!opened.isSuccess()) {
      streamClosed();
      return void(promise.tryFailure(opened.cause()));
    }
    const Ref<Http2StreamChannel>& stream = opened.get();
    stream->closeFuture().addListener([self = Ref(*this)](const ChannelFuture&) { self->streamClosed(); });
    if (!promise.trySuccess(stream)) stream->close();
  }

  // `fault` is null if the pool itself has chosen to end the connection.
  void retire(const Throwable& fault = {}) {
    if (std::exchange(state_, State::kRetired) == State::kRetired) return;
    cancel(timer_);
    if (fault && streamsInLife_ == 0) core_->connectFailed(fault);
    core_->serveLater();
    closeIfUnused();
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* frame = msg.as<Http2SettingsFrame>()) {
      hasSettings_ = true;
      if (const std::optional<int64_t> limit = frame->settings().maxConcurrentStreams()) {
        limit_ = std::min<int64_t>(*limit, core_->config.maxStreamsPerConnection);
      }
      core_->serveLater();
    } else if (const auto* goAway = msg.as<Http2GoAwayFrame>()) {
      retire(ClosedChannelException("the server sent GOAWAY with the code " + std::to_string(goAway->errorCode())));
    }
  }

  // The connection is ready only now, so that a GOAWAY which came with the settings costs no caller a stream.
  void channelReadComplete(ChannelHandlerContext& ctx) override {
    if (state_ != State::kConnecting || !hasSettings_) return;
    state_ = State::kReady;
    started_ = lastUsed_ = core_->loop->now();
    watchClock();
    core_->serveLater();
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    const auto* handshake = event.as<SslHandshakeCompletionEvent>();
    if (handshake != nullptr && !handshake->isSuccess() && !handshake->cause().is<ClosedChannelException>()) {
      retire(handshake->cause());
    } else if (event.is<ChannelDrainEvent>() || (event.is<SslCloseCompletionEvent>() && state_ == State::kReady)) {
      retire(ClosedChannelException("the connection ended before it could take a stream"));
    }
  }

  // The multiplexer has told the streams already.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    retire(cause);
    ctx.close();
  }

  // A graceful close leaves the channel active for a while.
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    if (state_ == State::kReady) retire();
    ctx.close(promise);
  }

 private:
  void streamClosed() {
    if (--streams_ == 0) lastUsed_ = core_->loop->now();
    core_->serveLater();
    closeIfUnused();
  }

  // The close waits for a task, so that the stream which has just ended can send its last frame.
  void closeIfUnused() {
    if (state_ != State::kRetired || streams_ > 0 || !channel_) return;
    core_->loop->executeCleanup([channel = channel_] { channel->close(); });
  }

  void ended(const Throwable& cause) {
    channel_ = nullptr;
    retire(cause);
    core_->forget(*this);
  }

  // One timer serves all three limits. A stream leaves it alone, so it may fire early, and then it is set again.
  void watchClock() {
    cancel(timer_);
    const Http2StreamPoolConfig& config = core_->config;
    const TimePoint now = core_->loop->now();
    const TimePoint end =
        state_ == State::kConnecting
            ? endOf(started_, config.connectTimeout)
            : std::min(endOf(started_, config.maxAge), endOf(streams_ > 0 ? now : lastUsed_, config.idleTimeout));
    if (end == TimePoint::max()) return;
    if (now < end) {
      timer_ = trySchedule(*core_->loop, [self = Ref(*this)] { self->watchClock(); }, end - now);
    } else if (state_ == State::kConnecting) {
      retire(ConnectTimeoutException("the server's HTTP/2 settings did not come within connectTimeout"));
    } else {
      retire();
    }
  }

  const Ref<Core> core_;
  Ref<Channel> channel_;
  ScheduledFuture timer_;
  TimePoint started_ = core_->loop->now();  // When it began to connect and, later, when it became ready.
  TimePoint lastUsed_;
  int64_t limit_;
  int32_t streams_ = 0;
  int32_t streamsInLife_ = 0;
  State state_ = State::kConnecting;
  bool hasSettings_ = false;
};

Http2StreamPool::Core::Core(const Bootstrap& bootstrap, Http2StreamPoolConfig chosen)
    : config(std::move(chosen)), loop(bootstrap.nextEventLoop()), bootstrap_(bootstrap.clone(*loop)) {
  internal::checkAtLeast(1, config.maxConnections, "maxConnections");
  internal::checkAtLeast(1, config.maxStreamsPerConnection, "maxStreamsPerConnection");
  internal::checkAtLeast(1, config.maxPendingAcquires, "maxPendingAcquires");
  if (std::min({config.acquireTimeout, config.connectTimeout, config.idleTimeout, config.maxAge}) < Duration()) {
    throw IllegalArgumentException("a pool's times must not be negative");
  }
  if (!bootstrap.config().remoteAddress()) throw IllegalStateException("the bootstrap needs a remoteAddress()");
  if (config.codec.build()->isServer()) throw IllegalArgumentException("a pool needs a codec that is forClient()");
  closed = loop->newPromise();
  closed.setUncancellable();
}

void Http2StreamPool::Core::enqueue(const StreamPromise& promise, Ref<ChannelHandler> handler) {
  assert(loop->inEventLoop());
  if (closing_) return void(promise.tryFailure(IllegalStateException("the pool is closed")));
  const uint64_t ticket = ++lastTicket_;
  waiters_.emplace(ticket, Waiter{promise, std::move(handler)});
  serve();
  if (promise.isDone()) return void(waiters_.erase(ticket));
  if (std::ssize(waiters_) > config.maxPendingAcquires) {
    waiters_.erase(ticket);
    return void(promise.tryFailure(IllegalStateException("maxPendingAcquires callers already wait for a stream")));
  }
  ScheduledFuture timer;
  if (config.acquireTimeout > Duration()) {
    const auto expire = [promise] {
      promise.tryFailure(TimeoutException("no stream came free within acquireTimeout"));
    };
    timer = trySchedule(*loop, expire, config.acquireTimeout);
  }
  internal::addTidyingListener(Future<Ref<Http2StreamChannel>>(promise),
                               [self = Ref(*this), ticket, timer](const Future<Ref<Http2StreamChannel>>&) {
                                 if (timer) timer.cancel();
                                 if (self->loop->inEventLoop()) self->waiters_.erase(ticket);
                               });
}

void Http2StreamPool::Core::serveLater() {
  if (waiters_.empty() || std::exchange(serveQueued_, true)) return;
  loop->executeCleanup([self = Ref(*this)] {
    self->serveQueued_ = false;
    self->serve();
  });
}

// A caller's listener may acquire again. That caller joins the queue, and this loop serves it in its turn.
void Http2StreamPool::Core::serve() {
  if (std::exchange(serving_, true)) return;
  try {
    while (!waiters_.empty()) {
      const auto free = std::ranges::find_if(connections_, [](const Ref<Connection>& each) { return each->hasRoom(); });
      if (free == connections_.end()) {
        connectIfAllowed();
        break;
      }
      const Ref<Connection> connection = *free;
      const Waiter waiter = std::move(waiters_.extract(waiters_.begin()).mapped());
      if (!waiter.promise.isDone()) connection->open(waiter.promise, waiter.handler);
    }
  } catch (...) {
    failWaiters(Throwable::current());
  }
  serving_ = false;
}

// Connections are made one at a time, since only a connection's settings tell how many callers it will take.
void Http2StreamPool::Core::connectIfAllowed() {
  int32_t ready = 0;
  for (const Ref<Connection>& each : connections_) {
    if (each->state() == Connection::State::kConnecting) return;
    if (each->state() == Connection::State::kReady) ++ready;
  }
  if (ready >= config.maxConnections || (ready > 0 && retryTimer_)) return;
  if (loop->isShuttingDown()) throw RejectedExecutionException("the pool's loop is shutting down");
  const auto connection = make<Connection>(*this);
  connections_.push_back(connection);
  try {
    connection->start(bootstrap_);
  } catch (...) {
    forget(*connection);
    throw;
  }
}

void Http2StreamPool::Core::connectFailed(const Throwable& cause) {
  const auto isUsable = [](const Ref<Connection>& each) { return each->state() != Connection::State::kRetired; };
  if (std::ranges::none_of(connections_, isUsable)) return failWaiters(cause);
  cancel(retryTimer_);
  const auto retry = [self = Ref(*this)] {
    self->retryTimer_ = {};
    self->serve();
  };
  retryTimer_ = trySchedule(*loop, retry, kRetryDelay);
}

void Http2StreamPool::Core::failWaiters(const Throwable& cause) {
  for (const auto& [ticket, waiter] : std::exchange(waiters_, {})) waiter.promise.tryFailure(cause);
  serveLater();  // A listener may have acquired again, from inside serve().
}

void Http2StreamPool::Core::forget(const Connection& connection) {
  std::erase_if(connections_, [&](const Ref<Connection>& each) { return each.get() == &connection; });
  if (closing_ && connections_.empty()) closed.trySuccess();
}

void Http2StreamPool::Core::close() {
  assert(loop->inEventLoop());
  closing_ = true;
  cancel(retryTimer_);
  failWaiters(IllegalStateException("the pool is closed"));
  for (const Ref<Connection>& each : std::vector(connections_)) each->retire();
  if (connections_.empty()) closed.trySuccess();
}

Http2StreamPool::Http2StreamPool(const Bootstrap& bootstrap, Http2StreamPoolConfig config)
    : core_(make<Core>(bootstrap, std::move(config))) {}

Http2StreamPool::~Http2StreamPool() { closeAsync(); }

EventLoop& Http2StreamPool::eventLoop() const { return *core_->loop; }

Future<Ref<Http2StreamChannel>> Http2StreamPool::acquireWith(Ref<ChannelHandler> handler) {
  const Ref<Core> core = core_;  // A listener may drop the pool.
  const StreamPromise promise = internal::newClaim<Ref<Http2StreamChannel>>(
      *core->loop, [](const Ref<Http2StreamChannel>& stream) { stream->close(); });
  auto enqueue = [core, promise, handler = std::move(handler)]() mutable {
    // The task runs on its caller if the loop has ended.
    if (core->loop->inEventLoop()) return core->enqueue(promise, std::move(handler));
    promise.tryFailure(RejectedExecutionException("the pool's loop has shut down"));
  };
  core->loop->inEventLoop() ? enqueue() : core->loop->executeCleanup(std::move(enqueue));
  return promise;
}

Future<void> Http2StreamPool::closeAsync() {
  const Ref<Core> core = core_;  // A listener may drop the pool.
  // The task runs on its caller if the loop has ended, and then the loop has closed the connections.
  auto close = [core] { core->loop->inEventLoop() ? core->close() : void(core->closed.trySuccess()); };
  core->loop->inEventLoop() ? close() : core->loop->executeCleanup(close);
  return core->closed;
}

}  // namespace netty
