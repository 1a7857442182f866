#include "netty_cpp/transport/internal/channel_timer.h"

#include <memory>
#include <utility>

#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

// What the caller's future stands for. Cancelling it cancels whichever executor's timer is doing the waiting.
class FollowingTimer final : public TimerState {
 public:
  FollowingTimer(EventExecutor& first, Duration delay) : first_(first), deadline_(deadlineAfter(first.now(), delay)) {}

  EventExecutor& executor() const override { return *first_; }
  TimePoint deadline() const override { return deadline_; }

  void waitWith(const ScheduledFuture& timer) {
    {
      const MutexLock lock(mutex_);
      waiting_ = timer;
    }
    if (isCancelled()) timer.cancel();
  }

 private:
  void onCancelled() override {
    MutexLock lock(mutex_);
    const ScheduledFuture waiting = std::move(waiting_);
    lock.unlock();
    if (waiting) waiting.cancel();
  }

  const Ref<EventExecutor> first_;
  const TimePoint deadline_;
  Mutex mutex_;
  ScheduledFuture waiting_ ABSL_GUARDED_BY(mutex_);
};

// What is to be run. It does not own the channel, so the channel may own it.
struct Job : Pooled {
  Job(PromiseHandle timer, Channel& channel, ChannelHandlerContext* context, AnyRunnable task)
      : timer(std::move(timer)),
        channel(channel),
        context(context),
        handler(context != nullptr ? context->handler() : nullptr),
        task(std::move(task)) {}
  Job(const Job&) = delete;
  ~Job() { timer->cancel(); }

  FollowingTimer& state() const { return static_cast<FollowingTimer&>(*timer.get()); }
  EventExecutor& executor() const { return context != nullptr ? context->executor() : channel.eventLoop(); }

  const PromiseHandle timer;
  Channel& channel;
  ChannelHandlerContext* const context;
  const Ref<ChannelHandler> handler;
  AnyRunnable task;
};

void wait(std::unique_ptr<Job> job);

// The task of an executor's timer. An executor that shuts down destroys it without running it, and it then hands the
// job on.
class Waiting {
 public:
  Waiting(std::unique_ptr<Job> job, EventExecutor& executor)
      : channel_(job->channel), context_(job->context), executor_(executor), job_(std::move(job)) {}
  Waiting(Waiting&&) noexcept = default;

  ~Waiting() {
    if (!job_ || job_->timer->isDone()) return;
    try {
      if (hasMoved()) {
        wait(std::move(job_));
      } else if (isBetweenLoops()) {
        waitForRegistration();
      }
    } catch (...) {  // NOLINT(bugprone-empty-catch): the new executor has shut down too, which cancels the timer.
    }
  }

  void operator()() {
    if (hasMoved()) return;
    const std::unique_ptr<Job> job = std::move(job_);
    if (!job->timer->setUncancellable()) return;
    job->timer->trySuccess();
    job->task();
  }

 private:
  bool hasMoved() const { return &job_->executor() != executor_.get(); }

  bool isBetweenLoops() const {
    return executor_->isCurrentThread() && executor_.get() == &channel_->eventLoop() && !channel_->isRegistered() &&
           channel_->isOpen();
  }

  void waitForRegistration() {
    channel_->unsafe().invokeAfterRegistration([job = std::move(job_)]() mutable {
      // Nothing has kept the context alive meanwhile, unless it is still in the pipeline.
      if (job->context == nullptr || job->channel.pipeline().context(job->handler).get() == job->context) {
        wait(std::move(job));
      }
    });
  }

  Ref<Channel> channel_;
  Ref<ChannelHandlerContext> context_;
  Ref<EventExecutor> executor_;
  std::unique_ptr<Job> job_;
};

void wait(std::unique_ptr<Job> job) {
  const FutureHandle kept(job->timer.get());
  FollowingTimer& state = job->state();
  EventExecutor& executor = job->executor();
  state.waitWith(executor.schedule(Waiting(std::move(job), executor), delayOf(state)));
}

ScheduledFuture start(Channel& channel, ChannelHandlerContext* context, AnyRunnable task, Duration delay) {
  EventExecutor& executor = context != nullptr ? context->executor() : channel.eventLoop();
  auto* state = new FollowingTimer(executor, delay);
  const auto timer = PromiseHandle::adopt(state);
  auto job = std::make_unique<Job>(timer, channel, context, std::move(task));
  state->waitWith(executor.schedule(Waiting(std::move(job), executor), delay));
  return ScheduledFuture(FutureHandle(state));
}

}  // namespace

ScheduledFuture scheduleFor(Channel& channel, AnyRunnable task, Duration delay) {
  return start(channel, nullptr, std::move(task), delay);
}

ScheduledFuture scheduleFor(ChannelHandlerContext& ctx, AnyRunnable task, Duration delay) {
  return start(ctx.channel(), &ctx, std::move(task), delay);
}

}  // namespace netty::internal
