// How one event travels from a context to the next handler that wants it.
//
// On the channel's loop that is a walk along the links and a virtual call, with no lock and no count: what is removed
// meanwhile is freed only after the loop has unwound. Any other thread finds the handler under the channel's lock, and
// holds a Ref to its context.
#pragma once

#include <cassert>
#include <tuple>
#include <utility>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/flush_hold.h"
#include "netty_cpp/transport/internal/pipeline_events.h"
#include "netty_cpp/transport/internal/read_gate.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

class Dispatcher {
 public:
  using Context = ChannelHandlerContext;

  // What a handler writes inside these callbacks stands for earlier writes of the application's. On a loop, the
  // LoopMeter's record of the running callback tells so at no further cost.
  static constexpr uint32_t kMaskPassesWritesOn = kMaskWrite | kMaskFlush | kMaskClose;

  // Hands the event to the nearest handler past `from` that wants it.
  template <class Event, class... Args>
  [[gnu::always_inline]] static void propagate(Context& from, Args&&... args) {
    if (from.channel_.unsafe().isOnLoopThread()) [[likely]] {
      Context& target = find<Event>(from);
      if (!target.hasChildExecutor()) [[likely]]
        return invoke<Event>(target, std::forward<Args>(args)...);
    }
    propagateUnderLock<Event>(from, std::forward<Args>(args)...);
  }

  // Whether a write from this context, on this thread, would go straight to the transport.
  static bool writesToTransport(Context& from) {
    return from.channel_.unsafe().isOnLoopThread() && find<WriteEvent>(from).isEnd();
  }

  // Hands the event to `target`, on its executor.
  template <class Event, class... Args>
  [[gnu::noinline]] static void deliver(Ref<Context> target, Args&&... args) {
    EventExecutor& executor = target->executor();
    if (executor.inEventLoop()) {
      const DispatchScope scope;
      return invoke<Event>(*target, std::forward<Args>(args)...);
    }
    if constexpr (Event::kMask == kMaskWrite) {
      queueWrite<Event>(executor, std::move(target), std::forward<Args>(args)...);
    } else if constexpr (requires { Event::rejected(*target, Throwable(), args...); }) {
      try {
        executor.execute([target, args..., queued = countAsQueued<Event>(*target, args...),
                          flush = holdIfFlush<Event>(*target)] { deliver<Event>(target, args...); });
      } catch (const RejectedExecutionException&) {
        Event::rejected(*target, Throwable::current(), args...);
      }
    } else {
      ReadGateClaim queued = countAsQueued<Event>(*target, args...);
      executor.execute(
          [target = std::move(target), ... args = std::forward<Args>(args), queued = std::move(queued)]() mutable {
            deliver<Event>(std::move(target), std::move(args)...);
          });
    }
  }

  // Calls the handler of `target`, whose executor this thread must be.
  template <class Event, class... Args>
  [[gnu::always_inline]] static void invoke(Context& target, Args&&... args) {
    assert(target.executor().inEventLoop());
    if (!target.isAddedUnwatched()) [[unlikely]]
      return invokeUnusual<Event>(target, std::forward<Args>(args)...);
    invokeAdded<Event>(target, std::forward<Args>(args)...);
  }

  static bool isHead(const Context& context) { return context.isEnd() && context.prev() == nullptr; }

 private:
  // The exception being handled, which now knows the callback that threw it.
  static Throwable currentThrownBy(const Context& target, uint32_t event);
  // Tells ResourceLeakDetector that the message's buffers are given to this callback.
  static void touch(const Message& msg, const Context& target, uint32_t event) noexcept;

  // Watching shares the test of the handler's state, so that it costs nothing while ResourceLeakDetector is off.
  template <class Event, class... Args>
  [[gnu::noinline]] static void invokeUnusual(Context& target, Args&&... args) {
    if (!target.isAdded()) return passOver<Event>(target, std::forward<Args>(args)...);
    if constexpr (Event::kMask == kMaskChannelRead || Event::kMask == kMaskWrite) {
      touch(std::get<0>(std::tie(args...)), target, Event::kMask);
    }
    invokeAdded<Event>(target, std::forward<Args>(args)...);
  }

  template <class Event, class... Args>
  [[gnu::always_inline]] static void invokeAdded(Context& target, Args&&... args) {
    if constexpr (std::is_same_v<Event, UserEvent>) {
      if (hasHeard(target, args...)) return passOver<Event>(target, std::forward<Args>(args)...);
    }
    call<Event>(target, args...);
    // Even if the write removed the handler, as in Netty: it may be holding that write back.
    if constexpr (std::is_same_v<Event, WriteAndFlushEvent>) call<FlushEvent>(target);
  }

  template <class Event, class... Args>
  [[gnu::always_inline]] static void call(Context& target, Args&... args) {
    if constexpr (requires { Event::atHead(target.channel_.unsafe(), args...); }) {
      if (target.isEnd()) {
        try {
          return Event::atHead(target.channel_.unsafe(), args...);
        } catch (...) {
          return caught<Event>(target, args...);
        }
      }
    }
    const LoopMeter::InHandler inHandler(target, Event::kMask);
    try {
      if constexpr ((Event::kMask & kMaskPassesWritesOn) != 0) {
        if (!inHandler.isRecorded()) [[unlikely]]
          return callPassingWritesOn<Event>(target, args...);
      }
      Event::call(*target.handler_, target, args...);
    } catch (...) {
      caught<Event>(target, args...);
    }
  }

  template <class Event, class... Args>
  [[gnu::noinline]] static void callPassingWritesOn(Context& target, Args&... args) {
    const Context::PassingWritesOn passing(target);
    Event::call(*target.handler_, target, args...);
  }

  template <class Event, class... Args>
  [[gnu::noinline]] static void caught(Context& target, Args&... args) {
    Event::threw(target, currentThrownBy(target, Event::kMask), args...);
  }

  template <class Event>
  static Context& find(Context& from) {
    constexpr uint32_t kWanted = std::is_same_v<Event, WriteAndFlushEvent> ? kMaskWrite | kMaskFlush : Event::kMask;
    Context* context = &from;
    do {
      context = (kWanted & kMaskInbound) != 0 ? context->next() : context->prev();
    } while ((context->mask_ & kWanted) == 0);
    return *context;
  }

  template <class Event, class... Args>
  [[gnu::noinline]] static void propagateUnderLock(Context& from, Args&&... args) {
    Ref<Context> target;
    {
      const ByteMutexLock lock(from.channel_.unsafe().mutex());
      target = find<Event>(from);
    }
    deliver<Event>(std::move(target), owned(std::forward<Args>(args))...);
  }

  // The caller's message may be a member of something that a callback changes, so it is taken before any can run.
  static Message owned(Message&& msg) { return std::move(msg); }
  template <class Arg>
  static Arg&& owned(Arg&& arg) {
    return std::forward<Arg>(arg);
  }

  // For a handler that has not had its handlerAdded() yet, or has been removed.
  template <class Event, class... Args>
  [[gnu::noinline]] static void passOver(Context& target, Args&&... args) {
    propagate<Event>(target, std::forward<Args>(args)...);
  }

  // A handler that is added to a draining channel is told by itself, and passes the event on to those who know.
  static bool hasHeard(Context& target, const Message& event) {
    if (!target.channel_.isDraining() || target.isEnd() || !event.is<ChannelDrainEvent>()) return false;
    const bool before = target.has(Context::kHeardOfDrain);
    target.set(Context::kHeardOfDrain, true);
    return before;
  }

  // The events that a peer can cause pause reading when too many of them wait for an executor.
  template <class Event, class... Args>
  static ReadGateClaim countAsQueued(Context& target, const Args&... args) {
    constexpr uint32_t kFromPeer =
        kMaskChannelRead | kMaskChannelReadComplete | kMaskUserEventTriggered | kMaskExceptionCaught;
    if constexpr ((Event::kMask & kFromPeer) == 0) {
      return {};
    } else {
      int32_t bytes = ReadGate::kQueuedEventBytes;
      if constexpr (std::is_same_v<Event, ReadEvent>) bytes = ReadGate::queuedSizeOf(args...);
      return {target.channel_.unsafe().readGate(), ReadGate::Kind::kQueuedInput, nullptr, bytes};
    }
  }

  template <class Event>
  static FlushHold holdIfFlush(Context& target) {
    if constexpr (std::is_same_v<Event, FlushEvent> || std::is_same_v<Event, WriteAndFlushEvent>) {
      return FlushHold(target.channel_);
    } else {
      return {};
    }
  }

  // A write counts against the water marks while it waits for the executor.
  template <class Event>
  static void queueWrite(EventExecutor& executor, Ref<Context> target, Message&& msg, const ChannelPromise& promise) {
    Channel& channel = promise.channel();
    if (!channel.unsafe().admitsWrite(msg, promise)) return;
    const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
    channel.unsafe().addPendingOutboundBytes(size);
    try {
      FlushHold flush = holdIfFlush<Event>(*target);
      executor.execute(
          [target = std::move(target), msg = std::move(msg), promise, size, flush = std::move(flush)]() mutable {
            target->channel_.unsafe().addPendingOutboundBytes(-size);
            deliver<Event>(std::move(target), std::move(msg), promise);
          });
    } catch (const RejectedExecutionException&) {
      channel.unsafe().addPendingOutboundBytes(-size);
      promise.tryFailure(Throwable::current());
    }
  }
};

}  // namespace netty::internal
