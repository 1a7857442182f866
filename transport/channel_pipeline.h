// ChannelPipeline, a channel's list of handlers.
//
//   socket -> first -> ... -> last -> tail, which logs what nobody took     inbound events
//   socket <- first <- ... <- last <- channel.write()                       outbound operations
//
// Ownership: it is part of its channel, and a Ref to it keeps the channel valid. When the channel ends, every handler
// is removed, last first; one that is added later is removed again in a later task.
// Threads: any thread may call anything. Changes and look-ups answer at once; handlerAdded() and handlerRemoved() run
// on the handler's executor, before the call returns if that is the calling thread.
#pragma once

#include <array>
#include <atomic>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/event_executor_group.h"
#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/channel_outbound_invoker.h"
#include "netty_cpp/transport/internal/misuse.h"
#include "netty_cpp/util/internal/byte_mutex.h"

namespace netty {

namespace internal {

// Says which handler is meant: by name, by identity, by context, or as the first of a class.
class HandlerSelector {
 public:
  template <std::convertible_to<std::string_view> Name>
  HandlerSelector(const Name& name) : name_(name) {}
  HandlerSelector(const ChannelHandler& handler) : handler_(&handler) {}
  HandlerSelector(const ChannelHandler* handler) : handler_(handler) {}
  template <std::derived_from<ChannelHandler> T>
  HandlerSelector(const Ref<T>& handler) : handler_(handler.get()) {}
  HandlerSelector(const ChannelHandlerContext& context) : context_(&context) {}

  template <class T>
  static HandlerSelector ofType() {
    HandlerSelector selector(std::string_view{});
    selector.type_ = &typeid(T);
    selector.hasType_ = [](const ChannelHandler& handler) { return handler.is<T>(); };
    return selector;
  }

  // The name that is asked for, if the selector asks for one.
  std::string_view name() const { return name_; }
  // For a selector that asks for no name.
  bool matches(const ChannelHandlerContext& context, const ChannelHandler& handler) const {
    return hasType_ != nullptr ? hasType_(handler) : &context == context_ || &handler == handler_;
  }
  // As in "the pipeline has no handler ...".
  std::string describe() const;

 private:
  std::string_view name_;
  const ChannelHandler* handler_ = nullptr;
  const ChannelHandlerContext* context_ = nullptr;
  const std::type_info* type_ = nullptr;
  bool (*hasType_)(const ChannelHandler&) = nullptr;
};

// What a channel does to its own pipeline. These are for the channel's loop, and the first is for any thread.
struct PipelineControl {
  static ChannelHandlerContext& tail(ChannelPipeline& pipeline) noexcept;
  // At the first registration, calls the handlerAdded() and handlerRemoved() that have waited for it.
  static void runPendingCallbacks(ChannelPipeline& pipeline);
  // Removes every handler of a channel that has ended.
  static void tearDown(ChannelPipeline& pipeline);
};

template <class T>
concept HandlerArgument = std::convertible_to<T, Ref<ChannelHandler>>;

}  // namespace internal

class ChannelPipeline final : public ChannelOutboundInvoker<ChannelPipeline> {
  // A handler's name, the handler (a Ref, a reference or `this`), or its context.
  using Which = internal::HandlerSelector;
  using Handler = Ref<ChannelHandler>;

 public:
  // For Channel's constructor.
  explicit ChannelPipeline(Channel& channel);
  ChannelPipeline(const ChannelPipeline&) = delete;
  ~ChannelPipeline();

  Channel& channel() const noexcept { return head_.channel(); }

  // An empty name asks for a generated one, such as "MyHandler#0". With a group, the handler runs on one of its
  // executors instead of on the loop. These throw IllegalArgumentException for a name that is taken,
  // ChannelPipelineException for a used handler that is not sharable, and NoSuchElementException for an absent base.
  ChannelPipeline& addFirst(std::string_view name, Handler handler);
  ChannelPipeline& addFirst(EventExecutorGroup& group, std::string_view name, Handler handler);
  ChannelPipeline& addLast(std::string_view name, Handler handler);
  ChannelPipeline& addLast(EventExecutorGroup& group, std::string_view name, Handler handler);
  ChannelPipeline& addBefore(const Which& base, std::string_view name, Handler handler);
  ChannelPipeline& addBefore(EventExecutorGroup& group, const Which& base, std::string_view name, Handler handler);
  ChannelPipeline& addAfter(const Which& base, std::string_view name, Handler handler);
  ChannelPipeline& addAfter(EventExecutorGroup& group, const Which& base, std::string_view name, Handler handler);

  // Several handlers, which end up in the order given.
  template <internal::HandlerArgument... Handlers>
  ChannelPipeline& addFirst(Handlers&&... handlers) {
    return addAll(Place::kFirst, nullptr, listOf(std::forward<Handlers>(handlers)...));
  }
  template <internal::HandlerArgument... Handlers>
  ChannelPipeline& addFirst(EventExecutorGroup& group, Handlers&&... handlers) {
    return addAll(Place::kFirst, &group, listOf(std::forward<Handlers>(handlers)...));
  }
  template <internal::HandlerArgument... Handlers>
  ChannelPipeline& addLast(Handlers&&... handlers) {
    return addAll(Place::kLast, nullptr, listOf(std::forward<Handlers>(handlers)...));
  }
  template <internal::HandlerArgument... Handlers>
  ChannelPipeline& addLast(EventExecutorGroup& group, Handlers&&... handlers) {
    return addAll(Place::kLast, &group, listOf(std::forward<Handlers>(handlers)...));
  }

  // A handler from `new` has no count. These overloads say so.
  template <class... Args>
    requires(internal::RawHandler<Args> || ...)
  ChannelPipeline& addFirst(Args&&...) {
    return internal::refuseRawHandler<ChannelPipeline&, Args...>();
  }
  template <class... Args>
    requires(internal::RawHandler<Args> || ...)
  ChannelPipeline& addLast(Args&&...) {
    return internal::refuseRawHandler<ChannelPipeline&, Args...>();
  }
  template <class... Args>
    requires internal::EndsWithRawHandler<Args...>
  ChannelPipeline& addBefore(Args&&...) {
    return internal::refuseRawHandler<ChannelPipeline&, Args...>();
  }
  template <class... Args>
    requires internal::EndsWithRawHandler<Args...>
  ChannelPipeline& addAfter(Args&&...) {
    return internal::refuseRawHandler<ChannelPipeline&, Args...>();
  }
  template <class T = void, class... Args>
    requires internal::EndsWithRawHandler<Args...>
  Handler replace(Args&&...) {
    return internal::refuseRawHandler<Handler, Args...>();
  }

  // These return the handler that left. All but removeIfExists() throw NoSuchElementException if there is none.
  Handler remove(const Which& which);
  Handler removeIfExists(const Which& which);
  Handler removeFirst();
  Handler removeLast();
  // The new handler takes over the old one's executor, and is added before the old one is removed.
  Handler replace(const Which& old, std::string_view newName, Handler newHandler);
  template <class T>
  Ref<T> remove() {
    return downcast<T>(remove(Which::ofType<T>()));
  }
  template <class T>
  Ref<T> removeIfExists() {
    return downcast<T>(removeIfExists(Which::ofType<T>()));
  }
  template <class T>
  Ref<T> replace(std::string_view newName, Handler newHandler) {
    return downcast<T>(replace(Which::ofType<T>(), newName, std::move(newHandler)));
  }

  // Look-ups give null if nothing matches.
  Handler get(std::string_view name) const { return handlerOf(context(name)); }
  Handler first() const { return handlerOf(firstContext()); }
  Handler last() const { return handlerOf(lastContext()); }
  Ref<ChannelHandlerContext> context(const Which& which) const;
  Ref<ChannelHandlerContext> firstContext() const;
  Ref<ChannelHandlerContext> lastContext() const;
  template <class T>
  Ref<T> get() const {
    return downcast<T>(handlerOf(context<T>()));
  }
  template <class T>
  Ref<ChannelHandlerContext> context() const {
    return context(Which::ofType<T>());
  }

  // Snapshots, first handler first.
  std::vector<std::string> names() const;
  std::vector<std::pair<std::string, Handler>> toMap() const;
  std::string toString() const;

  // Inbound events, from the first handler on.
  ChannelPipeline& fireChannelRegistered();
  ChannelPipeline& fireChannelUnregistered();
  ChannelPipeline& fireChannelActive();
  ChannelPipeline& fireChannelInactive();
  ChannelPipeline& fireChannelRead(Message&& msg);
  ChannelPipeline& fireChannelReadComplete();
  ChannelPipeline& fireUserEventTriggered(Message event);
  ChannelPipeline& fireChannelWritabilityChanged();
  ChannelPipeline& fireExceptionCaught(const Throwable& cause);

  // For a handler of this library that needs several turns to pass on what it holds when its channel has closed.
  // Between the two calls no handler is removed by the channel's end.
  void delayTeardown();
  void resumeTeardown();

 private:
  friend class ChannelOutboundInvoker<ChannelPipeline>;
  friend struct internal::PipelineControl;
  friend struct internal::RefAccess;

  using Context = ChannelHandlerContext;

  enum class Place : uint8_t { kFirst, kLast, kBefore, kAfter };
  enum class Phase : uint8_t { kNeverRegistered, kRunning, kTornDown };
  enum class Callback : uint8_t { kAdded, kRemoved };

  // A callback that waits for the first registration. It holds a link count on the context.
  struct PendingCallback : internal::Pooled {
    Context* context;
    Callback callback;
    std::unique_ptr<PendingCallback> next;
  };

  template <class... Handlers>
  static std::array<Handler, sizeof...(Handlers)> listOf(Handlers&&... handlers) {
    return {Handler(std::forward<Handlers>(handlers))...};
  }
  template <class T>
  static Ref<T> downcast(const Handler& handler) {
    return Ref<T>(handler.as<T>());
  }
  static Handler handlerOf(const Ref<Context>& context) { return context ? context->handler() : nullptr; }
  Context& origin() noexcept { return tail_; }
  internal::ByteMutex& mutex() const;  // The channel's.
  void retainRef() const;
  void releaseRef() const noexcept;

  // The list, in channel_pipeline.cc.
  ChannelPipeline& add(Place place, const Which* base, EventExecutorGroup* group, std::string_view name,
                       Handler handler);
  template <size_t kCount>
  ChannelPipeline& addAll(Place place, EventExecutorGroup* group, std::array<Handler, kCount> handlers) {
    return addEach(place, group, handlers);
  }
  ChannelPipeline& addEach(Place place, EventExecutorGroup* group, std::span<Handler> handlers);
  Ref<EventExecutor> executorFrom(EventExecutorGroup& group);
  static void markAdded(const Handler& handler);
  Context* findLocked(const Which& which) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  Context& findOrThrowLocked(const Which& which) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  void checkNameFreeLocked(std::string_view name) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  Context& newContextLocked(std::string_view name, Handler&& handler, const Ref<EventExecutor>& executor)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  void unlinkLocked(Context& context, Context* replacement = nullptr) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  bool unlink(Context& context);

  // Callbacks and teardown, in channel_pipeline_lifecycle.cc.
  bool runsAtHome(const Context& context) const;
  Phase phase() const noexcept { return phase_.load(std::memory_order_acquire); }
  bool postponeLocked(Context& context, Callback callback) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex());
  void run(const Ref<Context>& context, Callback callback);
  void callHandlerAdded(Context& context);
  static void tellOfDrainLater(Context& context);
  // kHandedOver means that the caller has not called retire(), and gives up the list's count on the context.
  enum class ListCount : uint8_t { kRetired, kHandedOver };
  static void callHandlerRemoved(Context& context, ListCount count = ListCount::kRetired);
  void notifyRemoved(Context& context, ListCount count = ListCount::kRetired);
  static void retire(Ref<Context> context);
  void runPendingCallbacks();
  void tearDown();
  void drainUpFrom(Ref<Context> context, bool arrived);
  void removeAllUnlessDelayed(const EventExecutor* arrivedOn);
  void removeAllDown(const EventExecutor* arrivedOn);

  Context head_;
  Context tail_;
  std::unique_ptr<PendingCallback> pending_ ABSL_GUARDED_BY(mutex());  // The newest first.
  int32_t teardownDelays_ ABSL_GUARDED_BY(mutex()) = 0;
  std::atomic<Phase> phase_ = Phase::kNeverRegistered;  // It changes under the lock.
  bool teardownWaits_ ABSL_GUARDED_BY(mutex()) = false;
};

inline ChannelHandlerContext& internal::PipelineControl::tail(ChannelPipeline& pipeline) noexcept {
  return pipeline.tail_;
}
inline void internal::PipelineControl::runPendingCallbacks(ChannelPipeline& pipeline) {
  pipeline.runPendingCallbacks();
}
inline void internal::PipelineControl::tearDown(ChannelPipeline& pipeline) { pipeline.tearDown(); }

}  // namespace netty
