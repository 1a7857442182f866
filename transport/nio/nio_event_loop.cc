#include "netty_cpp/transport/nio/nio_event_loop.h"

#include <thread>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kLogger("netty.NioEventLoop");

}  // namespace

NioEventLoop::NioEventLoop(Ref<Executor> executor, Ref<SelectorProvider> provider)
    : SingleThreadEventLoop(std::move(executor)),
      keys_(*this, provider ? std::move(provider) : SelectorProvider::provider()) {}

NioEventLoop::~NioEventLoop() = default;

Future<Ref<SelectionKey>> NioEventLoop::registerChannel(int fd, int32_t interestOps, Ref<NioTask> task) {
  SelectionKey::checkOps(interestOps);
  if (!task) throw NullPointerException("the task is null");
  const Promise<Ref<SelectionKey>> promise = newPromise<Ref<SelectionKey>>();
  auto add = [this, fd, interestOps, task = std::move(task), promise] {
    try {
      if (!promise.setUncancellable()) return;
      if (isShutdown()) reject();
      promise.trySuccess(keys_.add(fd, interestOps, task));
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  inEventLoop() ? add() : executeCleanup(std::move(add));
  return promise;
}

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
    endClosedChannelsEarly();
    keys_.serve(events, i);
  }
  keys_.releaseCancelled();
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
    keys_.applyChanges();
    endTurn();
    const Selector::Selection selection = hasTasks() ? keys_.select(Duration()) : selectBlocking();
    lastSelectFailed_ = false;
    if (!selection.events.empty() || selection.woken || hasTasks() || nextDeadline() <= now()) {
      prematureReturns_ = 0;
    } else if (!selection.interrupted && rebuildThreshold_ > 0 && ++prematureReturns_ >= rebuildThreshold_) {
      kLogger.warn("The selector returned early {} times in a row, so it is being rebuilt", prematureReturns_);
      rebuildNow();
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
  const Selector::Selection selection = keys_.select(hasTasks() ? Duration() : timeout);
  sleeping_.store(false, std::memory_order_relaxed);  // A thread that sees this late only wakes the loop needlessly.
  return selection;
}

void NioEventLoop::wakeup(bool inEventLoop) {
  if (!inEventLoop && sleeping_.load() && sleeping_.exchange(false)) keys_.wakeup();
}

void NioEventLoop::recoverFromFailedSelect(const Throwable& cause) {
  kLogger.warn("Selecting failed, so the selector is being rebuilt: {}", cause);
  // A fault that rebuilding does not cure must not take a whole processor, or fill the log.
  if (std::exchange(lastSelectFailed_, true)) std::this_thread::sleep_for(std::chrono::seconds(1));
  rebuildNow();
}

// This always waits for a task, since the loop may be walking the old selector's events.
void NioEventLoop::rebuildSelector() {
  execute([this] { rebuildNow(); });
}

void NioEventLoop::rebuildNow() {
  prematureReturns_ = 0;
  keys_.rebuild();
}

void NioEventLoop::cleanup() {
  SingleThreadEventLoop::cleanup();
  keys_.close();
}

}  // namespace netty
