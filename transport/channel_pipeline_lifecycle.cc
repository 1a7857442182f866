// When handlers are told that they were added or removed, and how a pipeline is torn down.
#include <cassert>

#include "netty_cpp/buffer/resource_leak_detector.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_pipeline.h"
#include "netty_cpp/transport/internal/dispatcher.h"
#include "netty_cpp/transport/transport_steps.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

using internal::DispatchScope;

constexpr InternalLogger kPipelineLogger("netty.ChannelPipeline");

}  // namespace

// If so, this thread may call the handler at once, and needs no Ref: the context is freed only after it has unwound.
bool ChannelPipeline::runsAtHome(const Context& context) const {
  return !context.hasChildExecutor() && channel().unsafe().tie().isAtHome();
}

// True if the callback has to wait for the first registration.
bool ChannelPipeline::postponeLocked(Context& context, Callback callback) {
  if (phase() != Phase::kNeverRegistered) return false;
  pending_.reset(new PendingCallback{{}, &context, callback, std::move(pending_)});
  context.retainLink();
  return true;
}

void ChannelPipeline::runPendingCallbacks() {
  channel().unsafe().assertOnLoop();
  if (phase() != Phase::kNeverRegistered) return;
  std::unique_ptr<PendingCallback> oldest;
  {
    const internal::ByteMutexLock lock(mutex());
    phase_.store(Phase::kRunning, std::memory_order_release);
    while (std::unique_ptr<PendingCallback> newest = std::move(pending_)) {
      pending_ = std::exchange(newest->next, std::move(oldest));
      oldest = std::move(newest);
    }
  }
  for (; oldest; oldest = std::move(oldest->next)) {
    Context& context = *oldest->context;
    runsAtHome(context) && oldest->callback == Callback::kAdded ? callHandlerAdded(context)
                                                                : run(context, oldest->callback);
    context.releaseLink();
  }
}

// Runs a callback on its handler's executor.
void ChannelPipeline::run(const Ref<Context>& context, Callback callback) {
  if (channel().unsafe().loopOrNull() == nullptr) {
    // The channel ended unregistered. Its handlers hear nothing, and are only let go.
    unlink(*context);
    return callHandlerRemoved(*context);
  }
  const auto callNow = [this, callback](Context& target) {
    const DispatchScope scope;
    callback == Callback::kAdded ? callHandlerAdded(target) : notifyRemoved(target);
  };
  EventExecutor& executor = context->executor();
  if (executor.inEventLoop()) return callNow(*context);
  const auto call = [this, callNow, callback, context, &executor] {
    // The channel may have moved to another loop while this waited.
    &context->executor() == &executor ? callNow(*context) : run(context, callback);
  };
  if (callback == Callback::kRemoved) return executor.executeCleanup(call);
  try {
    executor.execute(call);
  } catch (const RejectedExecutionException& rejection) {
    kPipelineLogger.warn("Removing {}, whose executor cannot run its handlerAdded(): {}", context->name(), rejection);
    if (unlink(*context)) run(context, Callback::kRemoved);
  }
}

void ChannelPipeline::callHandlerAdded(Context& context) {
  assert(context.executor().inEventLoop());
  if (context.state_.load(std::memory_order_relaxed) != Context::State::kAddPending) return;
  // The state changes before the call, so that the events which handlerAdded() causes reach the handler.
  const auto added = ResourceLeakDetector::isEnabled() ? Context::State::kWatched : Context::State::kAdded;
  context.state_.store(added, std::memory_order_release);
  try {
    const internal::LoopMeter::InHandler inHandler(context, internal::kMaskHandlerAdded);
    context.handler_->handlerAdded(context);
  } catch (...) {
    const Throwable cause = Throwable::current();
    unlink(context);
    try {
      callHandlerRemoved(context);
    } catch (...) {
      kPipelineLogger.warn("handlerRemoved() of {} threw {}", context.name(), Throwable::current());
    }
    fireExceptionCaught(ChannelPipelineException(
        context.handlerClass().simpleName + ".handlerAdded() threw, so the handler has been removed", cause));
  }

  if (channel().isDraining()) tellOfDrainLater(context);

  // A teardown that has not begun by now will find the context, which was linked under the lock.
  if (phase() != Phase::kTornDown) return;
  // Nothing else would remove a handler that arrives after the end, and it may have stored its context.
  context.executor().executeCleanup([this, context = Ref(context)] {
    const DispatchScope scope;
    if (unlink(*context)) notifyRemoved(*context);
  });
}

// This waits for a later task, so that the handlers which are added together with this one are there to hear it too.
void ChannelPipeline::tellOfDrainLater(Context& context) {
  if ((context.mask_ & internal::kMaskUserEventTriggered) == 0) return;
  context.executor().executeCleanup([context = Ref(context)] {
    if (!context->channel().isOpen() || context->executor().isShutdown()) return;
    if (!context->executor().inEventLoop()) return tellOfDrainLater(*context);
    if (!context->isAdded() || context->has(Context::kHeardOfDrain)) return;
    internal::Dispatcher::deliver<internal::UserEvent>(context, Message(ChannelDrainEvent()));
  });
}

// Tells the handler if it was told of its arrival, and then lets go of it. Passes on what the handler throws.
void ChannelPipeline::callHandlerRemoved(Context& context, ListCount count) {
  if (count == ListCount::kRetired) context.retainLink();
  struct MarkRemoved {
    Context& context;
    ~MarkRemoved() {
      context.state_.store(Context::State::kRemoved, std::memory_order_release);
      DispatchScope::defer([&context = context, channel = Ref(context.channel())] {
        context.letGoOfHandler();
        context.releaseLink();
      });
    }
  } const mark{context};
  const internal::LoopMeter::InHandler inHandler(context, internal::kMaskHandlerRemoved);
  if (context.isAdded()) context.handler_->handlerRemoved(context);
}

void ChannelPipeline::notifyRemoved(Context& context, ListCount count) {
  try {
    callHandlerRemoved(context, count);
  } catch (...) {
    fireExceptionCaught(
        ChannelPipelineException(context.handlerClass().simpleName + ".handlerRemoved() threw", Throwable::current()));
  }
}

// Gives up the list's count on an unlinked context, once the loop can no longer be walking through it.
void ChannelPipeline::retire(Ref<Context> context) {
  EventExecutor* loop = context->channel().unsafe().loopOrNull();
  if (loop == nullptr) return context->releaseLink();
  auto release = [context = std::move(context)] { context->releaseLink(); };
  if (loop->inEventLoop()) return DispatchScope::defer(std::move(release));
  loop->executeCleanup([release = std::move(release)]() mutable { DispatchScope::defer(std::move(release)); });
}

void ChannelPipeline::tearDown() {
  std::unique_ptr<PendingCallback> never;
  bool isAllAtHome = channel().unsafe().isOnLoopThread();
  {
    const internal::ByteMutexLock lock(mutex());
    if (phase() == Phase::kTornDown) return;
    phase_.store(Phase::kTornDown, std::memory_order_release);
    never = std::move(pending_);
    for (const Context* each = head_.next(); each != &tail_; each = each->next()) {
      isAllAtHome &= !each->hasChildExecutor();
    }
    isAllAtHome &= teardownDelays_ == 0;
  }
  for (; never; never = std::move(never->next)) never->context->releaseLink();
  isAllAtHome ? removeAllDown(nullptr) : drainUpFrom(head_, true);
}

// Visits each handler's executor in inbound order, so that no handler is removed while events for it are still queued.
// `arrived` says that this call is on the context's executor, or is as near to it as can be since that has ended.
void ChannelPipeline::drainUpFrom(Ref<Context> context, bool arrived) {
  const bool hasLoop = channel().unsafe().loopOrNull() != nullptr;
  for (; context.get() != &tail_; arrived = false) {
    if (hasLoop && !arrived && !context->executor().inEventLoop()) {
      return context->executor().executeCleanup([this, context] { drainUpFrom(context, true); });
    }
    internal::ByteMutexLock lock(mutex());
    Ref<Context> next = *context->next();
    lock.unlock();
    context = std::move(next);
  }
  removeAllUnlessDelayed(nullptr);
}

void ChannelPipeline::delayTeardown() {
  const internal::ByteMutexLock lock(mutex());
  ++teardownDelays_;
}

void ChannelPipeline::resumeTeardown() {
  {
    const internal::ByteMutexLock lock(mutex());
    if (--teardownDelays_ > 0 || !std::exchange(teardownWaits_, false)) return;
  }
  channel().unsafe().invokeLater([this] { drainUpFrom(head_, true); });
}

void ChannelPipeline::removeAllUnlessDelayed(const EventExecutor* arrivedOn) {
  if (const internal::ByteMutexLock lock(mutex()); teardownDelays_ > 0) {
    teardownWaits_ = true;
    return;
  }
  removeAllDown(arrivedOn);
}

void ChannelPipeline::removeAllDown(const EventExecutor* arrivedOn) {
  const DispatchScope scope;
  const bool hasLoop = channel().unsafe().loopOrNull() != nullptr;
  while (tail_.prev() != &head_) {
    Ref<Context> context;
    internal::ByteMutexLock lock(mutex());
    Context& last = *tail_.prev();
    if (&last == &head_) break;
    if (runsAtHome(last)) {
      unlinkLocked(last);
      lock.unlock();
      notifyRemoved(last, ListCount::kHandedOver);
      continue;
    }
    context = last;
    lock.unlock();
    EventExecutor* executor = hasLoop ? &context->executor() : nullptr;
    if (executor != nullptr && executor != arrivedOn && !executor->inEventLoop()) {
      return executor->executeCleanup([self = Ref(*this), executor] { self->removeAllUnlessDelayed(executor); });
    }
    if (unlink(*context)) notifyRemoved(*context);
  }
  DispatchScope::defer([channel = Ref(channel())] { channel->unsafe().steps().onPipelineTornDown(); });
}

}  // namespace netty
