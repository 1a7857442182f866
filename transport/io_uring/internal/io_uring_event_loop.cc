#include "netty_cpp/transport/io_uring/internal/io_uring_event_loop.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <new>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/fixed_recv_byte_buf_allocator.h"
#include "netty_cpp/transport/internal/prefetch_channel.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

IoUringEventLoop::IoUringEventLoop(Ref<Executor> executor, const IoUringIoHandlerConfig& config)
    : SingleThreadEventLoop(std::move(executor)),
      config_(config),
      creator_(::getpid()),
      wakeups_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      recvHandle_(make<FixedRecvByteBufAllocator>(config.bufferSize)->newHandle()) {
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
  const TimePoint entered = now();
  endTurn(entered);
  enter();
  const TimePoint ioStart = now();
  beginTurn(ioStart - kernelTime.workBetween(entered, ioStart));
  const bool hasIo = !ready_.empty();
  serveChannels();
  DispatchScope::drain();
  if (hasIo) {
    runAllTasks(hasTasks() || hasScheduledTasks() ? Duration(now() - ioStart) : Duration());
  } else {
    runAllTasks(kTaskTimeWithoutIo);
  }
}

void IoUringEventLoop::enter() {
  // The poll reports each write to the eventfd, which therefore never has to be read.
  if (!awaitWakeups_.isInFlight()) ring_->poll(awaitWakeups_, wakeups_.intValue(), POLLIN, Ring::Shots::kMany);
  if (hasTasks() || !ready_.empty()) return ring_->enter(Duration());
  const Duration timeout = timeToSleep();
  // A task that is queued before this store is seen below; for any later one, wakeup() sees the store.
  sleeping_.store(true);
  ring_->enter(hasTasks() ? Duration() : timeout);
  sleeping_.store(false, std::memory_order_relaxed);  // A thread that sees this late only wakes the loop needlessly.
}

void IoUringEventLoop::wakeup(bool inEventLoop) {
  if (!inEventLoop && sleeping_.load() && sleeping_.exchange(false)) ::eventfd_write(wakeups_.intValue(), 1);
}

void IoUringEventLoop::admit() {
  assert(inEventLoop());
  // Until the list is next compacted, each channel can be served once, and join it again.
  const size_t needed = ready_.size() + 2 * (channelCount_ + 1);
  if (needed > ready_.capacity()) ready_.reserve(2 * needed);
  ++channelCount_;
}

void IoUringEventLoop::dismiss(RingClient& client) {
  forget(client);
  --channelCount_;
}

void IoUringEventLoop::forget(RingClient& client) {
  if (client.placeInReady() >= 0) ready_[std::exchange(client.placeInReady(), -1)] = nullptr;
}

void IoUringEventLoop::serveChannels() {
  static constexpr InternalLogger kLogger("netty.IoUringEventLoop");
  // The channels that join the list meanwhile wait for the next turn, so that tasks get their time.
  const size_t count = ready_.size();
  for (size_t i = 0; i < count; ++i) {
    endClosedChannelsEarly();
    RingClient* client = ready_[i];
    if (client == nullptr) continue;
    if (i + 1 < count) prefetchChannel(ready_[i + 1]);
    forget(*client);
    try {
      client->serve();
    } catch (...) {
      Channel& channel = client->channel();
      // Closing comes first, since there may be no memory for the message.
      channel.unsafe().close(channel.voidPromise());
      kLogger.warn("Closed {}, which its loop could not serve: {}", channel, Throwable::current());
    }
  }
  std::erase(ready_, nullptr);
  for (size_t i = 0; i < ready_.size(); ++i) ready_[i]->placeInReady() = static_cast<int32_t>(i);
}

void IoUringEventLoop::cleanup() {
  SingleThreadEventLoop::cleanup();
  ring_.reset();
}

}  // namespace netty::internal
