#include "netty_cpp/concurrent/hashed_wheel_timer.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <thread>

#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/concurrent/internal/wait_until.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

// Tasks run, and are destroyed, outside the lock.
class HashedWheelTimer::Wheel final : public Timer {
 public:
  Wheel(Duration tick, int32_t size, int64_t maxPending, Ref<ThreadFactory> threadFactory)
      : tick_(std::max<Duration>(tick, std::chrono::milliseconds(1))),
        maxPending_(maxPending > 0 ? maxPending : INT64_MAX),
        threadFactory_(threadFactory ? std::move(threadFactory) : make<DefaultThreadFactory>("timer")) {
    if (tick.count() <= 0)
      throw IllegalArgumentException(fmt::format("the tick must be positive, not {} ns", tick.count()));
    if (size < 1 || size > 1 << 30) {
      throw IllegalArgumentException(fmt::format("ticksPerWheel must be from 1 to 2^30, not {}", size));
    }
    buckets_.resize(size);
  }

  Ref<Timeout> newTimeout(Ref<TimerTask> task, Duration delay) override {
    if (!task) throw NullPointerException("the task is null");
    const Ref<Entry> entry = make<Entry>(*this, std::move(task));
    const internal::MutexLock lock(mutex_);
    if (stopped_) throw IllegalStateException("the timer has stopped");
    if (pending_ >= maxPending_)
      throw RejectedExecutionException(fmt::format("{} timeouts are pending already", pending_));
    if (!thread_.joinable()) thread_ = threadFactory_->newThread([self = Ref(*this)] { self->work(); });
    const internal::TimePoint now = Clock::now();
    if (pending_++ == 0) {
      nextTick_ = tickAfter(now);  // The ticks that passed in idleness have nothing to do.
      changed_.notify_one();
    }
    entry->tick = tickAfter(internal::deadlineAfter(now, delay));
    entry->list = &bucketOf(entry->tick);
    entry->place = entry->list->insert(entry->list->end(), entry);
    return entry;
  }

  int64_t pending() {
    const internal::MutexLock lock(mutex_);
    return pending_;
  }

  std::vector<Ref<Timeout>> stop() {
    internal::MutexLock lock(mutex_);
    stopped_ = true;
    changed_.notify_one();
    std::thread thread = std::move(thread_);
    std::vector<Ref<Timeout>> left(due_.begin(), due_.end());
    for (const List& bucket : buckets_) left.insert(left.end(), bucket.begin(), bucket.end());
    lock.unlock();
    if (thread.joinable()) thread.get_id() == std::this_thread::get_id() ? thread.detach() : thread.join();
    std::erase_if(left, [](const Ref<Timeout>& timeout) { return !timeout->cancel(); });
    return left;
  }

 private:
  using Clock = std::chrono::steady_clock;
  enum class State : uint8_t { kPending, kExpired, kCancelled };
  struct Entry;
  using List = std::list<Ref<Entry>>;

  struct Entry final : Timeout {
    Entry(Wheel& wheel, Ref<TimerTask> task) : wheel(wheel), task(std::move(task)) {}
    Timer& timer() const override { return *wheel; }
    bool isExpired() const override { return state == State::kExpired; }
    bool isCancelled() const override { return state == State::kCancelled; }
    bool cancel() override {
      const Ref<Entry> self = *this;
      Ref<TimerTask> dropped;
      const internal::MutexLock lock(wheel->mutex_);
      if (state == State::kPending) dropped = wheel->takeLocked(*this, State::kCancelled);
      return static_cast<bool>(dropped);
    }

    const Ref<Wheel> wheel;
    Ref<TimerTask> task;
    std::atomic<State> state = State::kPending;
    int64_t tick = 0;
    List* list = nullptr;
    List::iterator place;
  };

  int64_t tickAfter(internal::TimePoint time) const { return (time - start_) / tick_ + 1; }
  List& bucketOf(int64_t tick) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return buckets_[tick % std::ssize(buckets_)]; }

  // The caller holds a Ref to the entry.
  Ref<TimerTask> takeLocked(Entry& entry, State state) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    entry.state = state;
    entry.list->erase(entry.place);
    --pending_;
    return std::move(entry.task);
  }

  void work() {
    internal::MutexLock lock(mutex_);
    while (!stopped_) {
      if (!due_.empty()) {
        const Ref<Entry> entry = due_.front();
        Ref<TimerTask> task = takeLocked(*entry, State::kExpired);
        lock.unlock();
        internal::safeExecute([&entry, task = std::move(task)] { task->run(*entry); });
        lock.lock();
      } else if (pending_ == 0) {
        changed_.wait(lock.native());
      } else if (tickAfter(Clock::now()) <= nextTick_) {
        internal::waitUntil(changed_, lock, internal::deadlineAfter(start_ + tick_ * (nextTick_ - 1), tick_));
      } else {
        collectDueLocked(nextTick_++);
      }
    }
  }

  void collectDueLocked(int64_t tick) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    List& bucket = bucketOf(tick);
    for (auto next = bucket.begin(); next != bucket.end();) {
      Entry& entry = **next++;
      if (entry.tick > tick) continue;  // It has more turns of the wheel to wait.
      due_.splice(due_.end(), bucket, entry.place);
      entry.list = &due_;
    }
  }

  const std::chrono::nanoseconds tick_;
  const int64_t maxPending_;
  const Ref<ThreadFactory> threadFactory_;
  const internal::TimePoint start_ = Clock::now();

  internal::Mutex mutex_;
  std::condition_variable changed_;
  std::vector<List> buckets_ ABSL_GUARDED_BY(mutex_);
  List due_ ABSL_GUARDED_BY(mutex_);
  int64_t nextTick_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t pending_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_ ABSL_GUARDED_BY(mutex_);
};

HashedWheelTimer::HashedWheelTimer(Duration tickDuration, int32_t ticksPerWheel, int64_t maxPendingTimeouts,
                                   Ref<ThreadFactory> threadFactory)
    : wheel_(make<Wheel>(tickDuration, ticksPerWheel, maxPendingTimeouts, std::move(threadFactory))) {}

HashedWheelTimer::~HashedWheelTimer() { stop(); }

Timer& HashedWheelTimer::timer() const { return *wheel_; }

int64_t HashedWheelTimer::pendingTimeouts() const { return wheel_->pending(); }

std::vector<Ref<Timeout>> HashedWheelTimer::stop() { return wheel_->stop(); }

}  // namespace netty
