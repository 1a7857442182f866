// ChannelHandlerContext, a handler's place in a pipeline, through which it passes events on.
//
// Ownership: the reference that a callback gets is valid for that call. A Ref to a context keeps it, its channel, its
// pipeline and its executor valid. Once removed, a context still forwards events to its old neighbours but no longer
// owns its handler, so a handler may store a Ref to its own context.
// Threads: any thread may call anything; events hop to the executor of the handler that gets them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/transport/channel_handler.h"
#include "netty_cpp/transport/channel_outbound_invoker.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/ref.h"

namespace netty {
namespace internal {

class Dispatcher;

}  // namespace internal

class ChannelHandlerContext final : public ChannelOutboundInvoker<ChannelHandlerContext>, public internal::Pooled {
 public:
  // While one lives, what the context's handler writes is taken to stand for writes that the application made earlier,
  // so the default of kMaxPendingWriteBytes is not tested again. That holds anyway inside a handler's write(),
  // flush() and close(), and for the writes of a PendingWriteQueue. For the handler's executor.
  class PassingWritesOn {
   public:
    explicit PassingWritesOn(ChannelHandlerContext& ctx) noexcept : ctx_(ctx), before_(ctx.has(kPassesWritesOn)) {
      always(ctx);
    }
    PassingWritesOn(const PassingWritesOn&) = delete;
    ~PassingWritesOn() { ctx_.set(kPassesWritesOn, before_); }

    // For the handlerAdded() of a handler that bounds the writes of its own by itself.
    static void always(ChannelHandlerContext& ctx) noexcept { ctx.set(kPassesWritesOn, true); }

   private:
    ChannelHandlerContext& ctx_;
    const bool before_;
  };

  ChannelHandlerContext(const ChannelHandlerContext&) = delete;

  Channel& channel() const noexcept { return channel_; }
  ChannelPipeline& pipeline() const noexcept;
  ByteBufAllocator& alloc() const noexcept;
  // The executor given to addLast(), or else the channel's loop.
  EventExecutor& executor() const;
  std::string name() const;
  // Null once the handler has been removed and nothing else owns it.
  Ref<ChannelHandler> handler() const;
  // True once handlerRemoved() has returned.
  bool isRemoved() const noexcept { return state_.load(std::memory_order_acquire) == State::kRemoved; }
  std::string toString() const;

  // Wraps a callable so that this context and its handler live as long as it does:
  //   ctx.executor().schedule(ctx.pin([this, &ctx] { ping(ctx); }), 5s);
  template <class F>
  auto pin(F callable) {
    return Pinned<F>{*this, handler(), std::move(callable)};
  }

  // Stops the channel's reading until the result is released or destroyed. See ReadPause.
  ReadPause pauseReading();
  ReadPauseOverride overrideReadPauses();
  // Whether a handler after this one, or the channel's user, holds a pause. A handler that makes much of little input,
  // as a decompressor does, then holds the rest back until its read() is called.
  bool isReadPausedDownstream() const;

  // Inbound events, for the handlers after this one. These throw RejectedExecutionException if the event has to hop to
  // an executor that has shut down.
  ChannelHandlerContext& fireChannelRegistered();
  ChannelHandlerContext& fireChannelUnregistered();
  ChannelHandlerContext& fireChannelActive();
  ChannelHandlerContext& fireChannelInactive();
  ChannelHandlerContext& fireChannelRead(Message&& msg);
  ChannelHandlerContext& fireChannelReadComplete();
  ChannelHandlerContext& fireUserEventTriggered(Message event);
  ChannelHandlerContext& fireChannelWritabilityChanged();
  // Logs the cause instead of throwing if it cannot be delivered.
  ChannelHandlerContext& fireExceptionCaught(const Throwable& cause);

 private:
  template <class Self>
  friend class ChannelOutboundInvoker;
  friend class ChannelPipeline;
  friend class internal::Dispatcher;
  friend struct internal::RefAccess;

  // kWatched is kAdded for a handler that was added while ResourceLeakDetector was on.
  enum class State : uint8_t { kAddPending, kAdded, kWatched, kRemoved };
  enum Flag : uint8_t { kHeardOfDrain = 1, kPassesWritesOn = 2 };
  // The last two have Details. A context on an executor may have a name too.
  enum class Kind : uint8_t { kEnd, kPlain, kNamed, kOnExecutor };
  // In kLetGo, the context no longer owns its handler.
  enum class Link : uint8_t { kLinked, kUnlinked, kLetGo };

  // What most contexts lack.
  struct Details : internal::Pooled {
    const internal::HandlerClass& handlerClass;
    Ref<EventExecutor> executor;
    std::string name;
  };

  template <class F>
  struct Pinned {
    template <class... Args>
    auto operator()(Args&&... args) -> decltype(std::declval<F&>()(std::forward<Args>(args)...)) {
      return callable(std::forward<Args>(args)...);
    }

    Ref<ChannelHandlerContext> context;
    Ref<ChannelHandler> handler;
    F callable;
  };

  // One end of a pipeline. The handler is immortal, and not counted.
  ChannelHandlerContext(Channel& channel, ChannelHandler& end);
  ChannelHandlerContext(Channel& channel, Ref<ChannelHandler>&& handler, const Ref<EventExecutor>& executor,
                        std::string_view name);
  ~ChannelHandlerContext();

  ChannelHandlerContext& origin() noexcept { return *this; }
  bool isEnd() const noexcept { return kind_ == Kind::kEnd; }
  bool hasChildExecutor() const noexcept { return kind_ == Kind::kOnExecutor; }
  EventExecutor* childExecutor() const noexcept { return hasChildExecutor() ? details_->executor.get() : nullptr; }
  const internal::HandlerClass& handlerClass() const {
    return kind_ >= Kind::kNamed ? details_->handlerClass : *class_;
  }
  // Empty if the name is a generated one.
  std::string_view givenName() const { return kind_ >= Kind::kNamed ? details_->name : std::string_view(); }
  ChannelPromise makePromise(bool isVoid) {
    return internal::newChannelPromise(channel_, isVoid ? nullptr : childExecutor(), isVoid);
  }
  ChannelProgressivePromise makeProgressivePromise() {
    return ChannelProgressivePromise::create(channel_, childExecutor());
  }
  void startBind(const SocketAddress& localAddress, const ChannelPromise& promise);
  void startConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                    const ChannelPromise& promise);
  void startDisconnect(const ChannelPromise& promise);
  void startClose(const ChannelPromise& promise);
  void startDeregister(const ChannelPromise& promise);
  void startRead();
  // These and fireChannelRead() move from `msg` before any handler or listener runs. `promise` is the caller's own
  // copy.
  template <class Event>
  [[gnu::hot]] ChannelFuture startWrite(Message&& msg);
  template <class Event>
  [[gnu::hot]] void startWrite(Message&& msg, const ChannelPromise& promise);
  void startFlush();

  bool admitsWrite(const Message& msg, const ChannelPromise& promise);
  bool hasName(std::string_view name) const;
  bool has(Flag flag) const noexcept { return (flags_.load(std::memory_order_relaxed) & flag) != 0; }
  void set(Flag flag, bool on) noexcept {
    const uint8_t before = flags_.load(std::memory_order_relaxed);
    flags_.store(static_cast<uint8_t>(on ? before | flag : before & ~flag), std::memory_order_relaxed);
  }
  bool isAddedUnwatched() const noexcept { return state_.load(std::memory_order_acquire) == State::kAdded; }
  bool isAdded() const noexcept {
    const State state = state_.load(std::memory_order_acquire);
    return state == State::kAdded || state == State::kWatched;
  }
  ChannelHandlerContext* next() const noexcept { return next_.load(std::memory_order_acquire); }
  ChannelHandlerContext* prev() const noexcept { return prev_.load(std::memory_order_acquire); }
  void pointAt(ChannelHandlerContext* prev, ChannelHandlerContext* next) noexcept {
    prev_.store(prev, std::memory_order_release);
    next_.store(next, std::memory_order_release);
  }
  // After handlerRemoved(), on the handler's executor, once that has unwound. The caller holds a link count.
  void letGoOfHandler();

  // A Ref counts on the context and on its channel. The pipeline and removed neighbours count on the context alone,
  // so the channel is in no cycle with its own contexts. The two ends are part of the channel, and need no count.
  void retainRef() const;
  void releaseRef() const noexcept;
  void retainLink() const noexcept {
    if (!isEnd()) links_.fetch_add(1, std::memory_order_relaxed);
  }
  void releaseLink() const noexcept;
  // Whether the caller's link count is the only one, so that no other thread can reach the context.
  bool hasOneLink() const noexcept { return links_.load(std::memory_order_acquire) == 1; }

  Channel& channel_;
  // Written under the channel's lock. The loop reads them without it; other threads take it.
  std::atomic<ChannelHandlerContext*> next_ = nullptr;
  std::atomic<ChannelHandlerContext*> prev_ = nullptr;
  // Each is owned. letGoOfHandler() changes from the first to the second, which may be null, under the channel's lock.
  union {
    ChannelHandler* handler_;
    internal::WeakHandler* formerHandler_;
  };
  uint32_t mask_;
  mutable std::atomic<int32_t> links_ = 1;
  std::atomic<State> state_;
  const Kind kind_;
  Link link_ = Link::kLinked;       // Under the channel's lock.
  std::atomic<uint8_t> flags_ = 0;  // Only the handler's executor writes it.
  // A generated name is the class's name and this number, and is not spelled out until somebody asks.
  int32_t nameNumber_ = 0;
  union {
    const internal::HandlerClass* class_;
    const Details* details_;  // Owned.
  };
};

}  // namespace netty
