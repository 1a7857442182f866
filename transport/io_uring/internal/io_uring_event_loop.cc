#include "netty_cpp/transport/io_uring/internal/io_uring_event_loop.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <new>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/io_uring/internal/abstract_io_uring_channel.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

IoUringEventLoop::IoUringEventLoop(Ref<Executor> executor, const IoUringIoHandlerConfig& config)
    : SingleThreadEventLoop(std::move(executor)),
      config_(config),
      creator_(::getpid()),
      wakeups_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!wakeups_.isOpen()) throw ChannelException(IOException("eventfd()", {errno, std::generic_category()}));
  ring_ = std::make_unique<Ring>(config);
}

void IoUringEventLoop::run() {
  // After a fork, the kernel would go on taking buffers from the parent's copy of their table.
  if (::getpid() != creator_) {
    ring_.reset();
    ring_ = std::make_unique<Ring>(config_);
  }
  ring_->enable();
  KernelTime kernelTime;
  do {
    try {
      runOneTurn(kernelTime);
    } catch (const std::bad_alloc&) {
      // What is left of the turn is still queued for the next one. Logging would need memory too.
    }
  } while (!confirmShutdown());
}

void IoUringEventLoop::runOneTurn(KernelTime& kernelTime) {
  endTurn();
  const TimePoint entered = now();
  enter();
  const TimePoint ioStart = now();
  beginTurn(ioStart - kernelTime.workBetween(entered, ioStart));
  const bool hasIo = !ready_.empty();
  serveChannels();
  ring_->buffers().replenish();
  DispatchScope::drain();
  if (hasIo) {
    runAllTasks(hasTasks() || hasScheduledTasks() ? Duration(now() - ioStart) : Duration());
  } else {
    runAllTasks(kTaskTimeWithoutIo);
  }
}

void IoUringEventLoop::enter() {
  // It reports each write to the eventfd, which therefore never has to be read.
  if (!awaitWakeups_.isInFlight()) ring_->poll(awaitWakeups_, wakeups_.intValue(), POLLIN, Ring::Shots::kMany);
  if (hasTasks() || !ready_.empty()) return ring_->enter(Duration());
  const Duration timeout = timeToSleep();
  sleeping_.store(true);
  ring_->enter(hasTasks() ? Duration() : timeout);
  sleeping_.store(false, std::memory_order_relaxed);
}

void IoUringEventLoop::wakeup(bool inEventLoop) {
  if (!inEventLoop && sleeping_.load() && sleeping_.exchange(false)) ::eventfd_write(wakeups_.intValue(), 1);
}

void IoUringEventLoop::admit() {
  // Until the list is next compacted, each channel can be served once, and join it again.
  const size_t needed = ready_.size() + 2 * (channelCount_ + 1);
  if (needed > ready_.capacity()) ready_.reserve(2 * needed);
  ++channelCount_;
}

void IoUringEventLoop::dismiss(AbstractIoUringChannel& channel) {
  forget(channel);
  --channelCount_;
}

void IoUringEventLoop::serveSoon(AbstractIoUringChannel& channel) noexcept {
  if (channel.placeInReady_ >= 0) return;
  channel.placeInReady_ = static_cast<int32_t>(ready_.size());
  ready_.push_back(&channel);
}

void IoUringEventLoop::forget(AbstractIoUringChannel& channel) {
  if (channel.placeInReady_ >= 0) ready_[std::exchange(channel.placeInReady_, -1)] = nullptr;
}

void IoUringEventLoop::serveChannels() {
  static constexpr InternalLogger kLogger("netty.IoUringEventLoop");
  // Those that join on the way wait for the next turn, so that tasks get theirs.
  const size_t count = ready_.size();
  for (size_t i = 0; i < count; ++i) {
    AbstractIoUringChannel* channel = ready_[i];
    if (channel == nullptr) continue;
    if (i + 1 < count) prefetchChannel(ready_[i + 1]);
    forget(*channel);
    try {
      channel->serve();
    } catch (...) {
      // Closing comes first, since there may be no memory for the message.
      channel->unsafe().close(channel->voidPromise());
      kLogger.warn("Closed {}, which its loop could not serve: {}", static_cast<Channel&>(*channel),
                   Throwable::current());
    }
  }
  std::erase(ready_, nullptr);
  for (size_t i = 0; i < ready_.size(); ++i) ready_[i]->placeInReady_ = static_cast<int32_t>(i);
}

void IoUringEventLoop::cleanup() {
  SingleThreadEventLoop::cleanup();
  ring_.reset();
}

}  // namespace netty::internal
