// One turn of the loop. The set of keys is in nio_event_loop_keys.cc.
#include "netty_cpp/transport/nio/nio_event_loop.h"

#include <thread>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/nio/abstract_nio_channel.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kLogger("netty.NioEventLoop");

}  // namespace

NioEventLoop::NioEventLoop(Ref<Executor> executor, Ref<SelectorProvider> provider)
    : SingleThreadEventLoop(std::move(executor)),
      provider_(provider ? std::move(provider) : SelectorProvider::provider()) {
  try {
    selector_ = provider_->openSelector();
  } catch (const IOException& cause) {
    throw ChannelException("could not open a selector", cause);
  }
}

NioEventLoop::~NioEventLoop() = default;

void NioEventLoop::setIoRatio(int32_t ioRatio) {
  if (ioRatio < 1 || ioRatio > 100) {
    throw IllegalArgumentException(fmt::format("ioRatio must be from 1 to 100, not {}", ioRatio));
  }
  ioRatio_ = ioRatio;
}

void NioEventLoop::setSelectorAutoRebuildThreshold(int32_t threshold) {
  internal::checkAtLeast(0, threshold, "the threshold");
  rebuildThreshold_ = threshold;
}

void NioEventLoop::run() {
  do {
    runOneTurn();
  } while (!confirmShutdown());
}

[[gnu::hot]] void NioEventLoop::runOneTurn() {
  const std::span<const Selector::Event> events = select();
  const TimePoint ioStart = now();
  beginTurn(ioStart);
  for (size_t i = 0; i < events.size(); ++i) {
    // The kernel's work since a connection's last turn has pushed it out of the cache. It can return meanwhile.
    if (i + 2 < events.size()) __builtin_prefetch(events[i + 2].key);
    if (i + 1 < events.size()) internal::prefetchChannel(events[i + 1].key->channel_);
    processSelectedKey(*events[i].key, events[i].flags);
  }
  // Not before: the events point to keys that may have been cancelled on the way.
  internal::DispatchScope::drain();

  const int32_t ioRatio = ioRatio_.load(std::memory_order_relaxed);
  if (ioRatio == 100) {
    runAllTasks();
  } else if (events.empty()) {
    runAllTasks(kTaskTimeWithoutIo);
  } else if (!hasTasks() && !hasScheduledTasks()) {
    runAllTasks(Duration());
  } else {
    runAllTasks((now() - ioStart) * (100 - ioRatio) / ioRatio);
  }
}

std::span<const Selector::Event> NioEventLoop::select() {
  try {
    applyChanges();
    endTurn();
    const Selector::Selection selection = hasTasks() ? selector_->selectNow() : selectBlocking();
    lastSelectFailed_ = false;
    if (!selection.events.empty() || selection.woken || hasTasks() || nextDeadline() <= now()) {
      prematureReturns_ = 0;
    } else if (!selection.interrupted && rebuildThreshold_ > 0 && ++prematureReturns_ >= rebuildThreshold_) {
      kLogger.warn("The selector returned early {} times in a row, so it is being rebuilt", prematureReturns_);
      rebuildSelector0();
    }
    return selection.events;
  } catch (...) {
    sleeping_.store(false);
    recoverFromFailedSelect(Throwable::current());
    return {};
  }
}

Selector::Selection NioEventLoop::selectBlocking() {
  const Duration timeout = timeToSleep();
  // A task that is queued before this store is seen below; for any later one, wakeup() sees the store.
  sleeping_.store(true);
  const Selector::Selection selection = selector_->select(hasTasks() ? Duration() : timeout);
  sleeping_.store(false, std::memory_order_relaxed);
  return selection;
}

void NioEventLoop::wakeup(bool inEventLoop) {
  if (inEventLoop || !sleeping_.load() || !sleeping_.exchange(false)) return;
  const std::lock_guard lock(selectorMutex_);
  if (selector_) selector_->wakeup();
}

void NioEventLoop::recoverFromFailedSelect(const Throwable& cause) {
  kLogger.warn("Selecting failed, so the selector is being rebuilt: {}", cause);
  // A fault that rebuilding does not cure must not take a whole processor, or fill the log.
  if (std::exchange(lastSelectFailed_, true)) std::this_thread::sleep_for(std::chrono::seconds(1));
  rebuildSelector0();
}

[[gnu::always_inline]] inline void NioEventLoop::processSelectedKey(SelectionKey& key, uint8_t flags) {
  if (!key.isValid()) {
    // A channel that has deregistered, perhaps to another loop, is no longer the attachment.
    if (key.channel_ != nullptr) key.channel_->unsafe().close(key.channel_->voidPromise());
    return;
  }
  const bool ended = (flags & (Selector::kHangUp | Selector::kError)) != 0;
  // Only what was asked for at the time of the select: a socket that had not begun to connect was "hung up" then.
  const uint8_t ready = ended ? key.selectorInterest_ : flags & key.selectorInterest_;
  key.readyOps_ = SelectionKey::opsOf(ready) & key.interestOps();
  try {
    if (key.channel_ != nullptr) {
      key.channel_->processReadyOps(key.readyOps_, (flags & Selector::kError) != 0);
    } else if (key.readyOps_ != 0) {
      key.task_->channelReady(key);
    }
  } catch (...) {
    abandon(key, Throwable::current());
  }
}

void NioEventLoop::cleanup() {
  SingleThreadEventLoop::cleanup();
  while (!keys_.empty()) cancel(*keys_.back(), {});
  changedKeys_.clear();
  const std::lock_guard lock(selectorMutex_);
  selector_.reset();
}

}  // namespace netty
