#include "netty_cpp/handler/codec/http/internal/idle_watch.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

// Every watch waits for the same interval, so the order of joining is the order of the next checks. The watches and the
// timer own the queue. It has a mutex because the handlers of an executor that has ended are removed on other threads.
class IdleWatch::Queue final : public std::enable_shared_from_this<Queue> {
 public:
  Queue(EventExecutor& executor, Duration timeout)
      : executor_(executor),
        timeout_(timeout),
        interval_(std::max<std::chrono::nanoseconds>(timeout / 10, std::chrono::milliseconds(1))) {}

  static std::shared_ptr<Queue> of(EventExecutor& executor, Duration timeout) {
    // An embedded loop has no thread of its own to keep its queues on.
    if (executor.runsOnCaller()) return std::make_shared<Queue>(executor, timeout);
    thread_local std::vector<std::weak_ptr<Queue>> queues;
    for (const std::weak_ptr<Queue>& each : queues) {
      std::shared_ptr<Queue> queue = each.lock();
      if (queue && &queue->executor_ == &executor && queue->timeout_ == timeout) return queue;
    }
    std::erase_if(queues, [](const std::weak_ptr<Queue>& each) { return each.expired(); });
    auto queue = std::make_shared<Queue>(executor, timeout);
    queues.push_back(queue);
    return queue;
  }

  void add(IdleWatch& watch, ChannelHandlerContext& ctx, TimePoint now) {
    if (!timer_) wait(interval_);
    const MutexLock lock(mutex_);
    watch.ctx_ = &ctx;
    link(watch, now);
  }

  // A loop's timer is left to lapse, because the next connection would only start it again.
  void remove(IdleWatch& watch) noexcept {
    MutexLock lock(mutex_);
    unlink(watch);
    lock.unlock();
    if (!isShared_ && timer_) std::exchange(timer_, {}).cancel();
  }

 private:
  void link(IdleWatch& watch, TimePoint now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    watch.due_ = now + interval_;
    watch.next_ = nullptr;
    watch.previous_ = std::exchange(last_, &watch);
    (watch.previous_ != nullptr ? watch.previous_->next_ : first_) = &watch;
  }

  void unlink(IdleWatch& watch) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    (watch.previous_ != nullptr ? watch.previous_->next_ : first_) = watch.next_;
    (watch.next_ != nullptr ? watch.next_->previous_ : last_) = watch.previous_;
  }

  void wait(Duration delay) {
    try {
      timer_ = executor_.schedule([self = shared_from_this()] { self->checkDueWatches(); }, delay);
    } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): its channels are closing anyway.
    }
  }

  void checkDueWatches() {
    const TimePoint now = executor_.now();
    for (;;) {
      MutexLock lock(mutex_);
      IdleWatch* watch = first_;
      if (watch == nullptr || watch->due_ > now) {
        const std::chrono::nanoseconds left = watch != nullptr ? watch->due_ - now : std::chrono::nanoseconds();
        lock.unlock();
        timer_ = {};
        // The least delay makes a busy server check its connections in batches.
        if (watch != nullptr) wait(std::max(left, interval_ / 8));
        return;
      }
      unlink(*watch);
      link(*watch, now);
      ChannelHandlerContext& ctx = *watch->ctx_;
      auto check = ctx.pin([&] { watch->check(ctx, now, timeout_); });
      lock.unlock();
      check();
    }
  }

  EventExecutor& executor_;  // It is used only from its own thread.
  const bool isShared_ = !executor_.runsOnCaller();
  const Duration timeout_;
  const std::chrono::nanoseconds interval_;
  ScheduledFuture timer_;
  Mutex mutex_;
  IdleWatch* first_ ABSL_GUARDED_BY(mutex_) = nullptr;
  IdleWatch* last_ ABSL_GUARDED_BY(mutex_) = nullptr;
};

void IdleWatch::startIdleWatch(ChannelHandlerContext& ctx, Duration timeout) {
  if (queue_ || timeout == Duration() || !ctx.channel().isRegistered()) return;
  std::shared_ptr<Queue> queue = Queue::of(ctx.executor(), timeout);
  idleSince_ = ctx.executor().now();
  queue->add(*this, ctx, idleSince_);
  queue_ = std::move(queue);
}

void IdleWatch::stopIdleWatch() noexcept {
  if (queue_) std::exchange(queue_, nullptr)->remove(*this);
}

void IdleWatch::check(ChannelHandlerContext& ctx, TimePoint now, Duration timeout) {
  Channel& channel = ctx.channel();
  if (!channel.isActive() || !isIdle(ctx) || channel.unsafe().pendingWrites().totalPendingWriteBytes() > 0) {
    return noteActivity();
  }
  if (idleSince_ == kUnknown) idleSince_ = now;
  if (now - idleSince_ < timeout) return;
  stopIdleWatch();
  try {
    onIdle(ctx);
  } catch (...) {
    // Nothing may end the queue's round, since the other connections depend on it.
    channel.close();
  }
}

}  // namespace netty::internal
