#include "netty_cpp/transport/nio/kqueue_selector/kqueue_selector.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {
namespace {

using Filter = KEvent::Filter;

// FreeBSD cuts a longer timeout down to this one, and macOS refuses a very long one.
constexpr Duration kLongestWait = std::chrono::hours(24);

[[noreturn]] void throwKeventError(int error) { throw IOException("kevent()", {error, std::generic_category()}); }

// Applies the changes, and leaves in the `data` of each its error number or zero.
void applyChanges(KernelQueue& queue, std::span<KEvent> changes) noexcept {
  const int result = changes.empty() ? 0 : queue.change(changes);
  if (result >= 0) return;
  // An interrupted kevent() has applied every change.
  for (KEvent& change : changes) change.data = result == -EINTR ? 0 : -result;
}

class KQueueSelector final : public Selector {
 public:
  explicit KQueueSelector(std::function<std::unique_ptr<KernelQueue>()> openQueue)
      : openQueue_(std::move(openQueue)), queue_(open()) {}

  void add(int fd, uint8_t interest, SelectionKey& key) override {
    prepareForUse();
    if (!watches_.try_emplace(fd).second) throwKeventError(EEXIST);
    try {
      modify(fd, interest, key);
    } catch (...) {
      remove(fd);
      throw;
    }
  }

  void modify(int fd, uint8_t interest, SelectionKey& key) override {
    const auto found = watches_.find(fd);
    if (found == watches_.end()) throwKeventError(ENOENT);
    Watch& watch = found->second;
    watch.key = &key;
    if (interest != watch.interest) watch.endedDirections = watch.reported = 0;
    watch.interest = interest;
    if (const int error = setTriggers(fd, watch, {triggerFor(kReadable, interest), triggerFor(kWritable, interest)})) {
      throwKeventError(error);
    }
  }

  // Closing the descriptor would delete its filters, but a channel that only leaves its loop stays open.
  void remove(int fd) noexcept override {
    const auto found = watches_.find(fd);
    if (found == watches_.end()) return;
    setTriggers(fd, found->second, {Trigger::kOff, Trigger::kOff});
    watches_.erase(found);
  }

  Selection select(Duration timeout) override {
    using Clock = std::chrono::steady_clock;
    prepareForUse();
    if (wakeupMissed_.load() && wakeupMissed_.exchange(false)) return {.events = {}, .woken = true};
    const bool forEver = timeout == Duration::max();
    for (Duration left = std::max(timeout, Duration());;) {
      const Clock::time_point start = forEver || left == Duration() ? Clock::time_point() : Clock::now();
      const Duration wait = forEver ? left : std::min(left, kLongestWait);
      const int count = queue_->wait(ready_, wait);
      if (count == -EINTR) return {.events = {}, .interrupted = true};
      if (count < 0) throwKeventError(-count);
      const Selection selection = translate(std::span(ready_).first(count));
      if (!selection.events.empty() || selection.woken || left == Duration()) return selection;
      if (count == 0 && wait == left) return selection;
      // The wait goes on, because the loop takes a run of early and empty returns for a broken selector.
      if (!forEver) left = std::max<Duration>(left - (count == 0 ? wait : Duration(Clock::now() - start)), Duration());
    }
  }

  void wakeup() noexcept override {
    try {
      prepareForUse();
    } catch (...) {
      return;  // select() either fails in the same way, or finds wakeupMissed_ set.
    }
    KEvent trigger{.filter = Filter::kUser, .flags = KEvent::kTrigger};
    applyChanges(*queue_, {&trigger, 1});
  }

 private:
  enum class Trigger : uint8_t { kOff, kLevel, kEdge };
  using Triggers = std::array<Trigger, 2>;  // Of the read filter and the write filter.

  struct Watch {
    SelectionKey* key = nullptr;
    Triggers triggers = {Trigger::kOff, Trigger::kOff};
    uint8_t interest = 0;
    uint8_t endedDirections = 0;  // kReadable and kWritable, for each filter whose last event had EV_EOF.
    uint8_t reported = 0;         // kHangUp and kError, once they have been reported with no interest.
    uint16_t place = 0;           // The index in events_ of the key's last event.
  };

  static Trigger triggerFor(Flag direction, uint8_t interest) {
    if (interest == 0) return Trigger::kEdge;
    return (interest & direction) != 0 ? Trigger::kLevel : Trigger::kOff;
  }

  std::unique_ptr<KernelQueue> open() {
    std::unique_ptr<KernelQueue> queue = openQueue_();
    KEvent wakeups{.filter = Filter::kUser, .flags = KEvent::kAdd | KEvent::kClear};
    applyChanges(*queue, {&wakeups, 1});
    if (wakeups.data != 0) throwKeventError(static_cast<int>(wakeups.data));
    return queue;
  }

  // A process may make a loop and fork before the loop starts, and the child then needs a queue of its own. The first
  // use may be another thread's wakeup(), at the same time as the loop's first select().
  void prepareForUse() {
    if (inUse_.load(std::memory_order_acquire)) return;
    const MutexLock lock(firstUseMutex_);
    try {
      if (queue_->isLostToFork()) queue_ = open();
    } catch (...) {
      wakeupMissed_.store(true);
      throw;
    }
    inUse_.store(true, std::memory_order_release);
  }

  // Gives the error number of a filter that was needed and could not be added, or zero.
  int setTriggers(int fd, Watch& watch, Triggers wanted) noexcept {
    constexpr std::array kFilters = {Filter::kRead, Filter::kWrite};
    std::array<KEvent, KernelQueue::kMaxChanges> changes;
    size_t size = 0;
    // Adding a filter again does not change its EV_CLEAR, so a filter is deleted before it gets another trigger.
    for (size_t i = 0; i < kFilters.size(); ++i) {
      if (watch.triggers[i] == wanted[i] || watch.triggers[i] == Trigger::kOff) continue;
      changes[size++] = {.ident = fd, .filter = kFilters[i], .flags = KEvent::kDelete};
    }
    const size_t deletions = size;
    for (size_t i = 0; i < kFilters.size(); ++i) {
      if (watch.triggers[i] == wanted[i] || wanted[i] == Trigger::kOff) continue;
      const uint8_t flags = wanted[i] == Trigger::kEdge ? KEvent::kAdd | KEvent::kClear : KEvent::kAdd;
      changes[size++] = {.ident = fd, .filter = kFilters[i], .flags = flags};
    }
    applyChanges(*queue_, {changes.data(), size});

    // A deletion that failed does no harm: the descriptor was closed, and its filters went with it.
    watch.triggers = wanted;
    int error = 0;
    for (const KEvent& receipt : std::span(changes).subspan(deletions, size - deletions)) {
      if (receipt.data == 0) continue;
      const bool isWrite = receipt.filter == Filter::kWrite;
      // Some descriptors take no write filter, and one with no interest can do without.
      if (!isWrite || watch.interest != 0) error = static_cast<int>(receipt.data);
      watch.triggers[isWrite ? 1 : 0] = Trigger::kOff;
    }
    return error;
  }

  Selection translate(std::span<const KEvent> batch) {
    Selection selection;
    uint16_t size = 0;
    for (const KEvent& event : batch) {
      if (event.filter == Filter::kUser) {
        selection.woken = true;
        continue;
      }
      const auto found = watches_.find(event.ident);
      if (found == watches_.end()) continue;
      Watch& watch = found->second;
      const uint8_t flags = flagsOf(event, watch);
      if (flags == 0) continue;
      if (watch.place >= size || events_[watch.place].key != watch.key) {
        watch.place = size++;
        events_[watch.place] = {watch.key, 0};
      }
      events_[watch.place].flags |= flags;
    }
    selection.events = {events_.data(), size};
    return selection;
  }

  // EV_EOF may come with data still unread. The direction is reported as ready, and read() finds the end by itself.
  static uint8_t flagsOf(const KEvent& event, Watch& watch) {
    const uint8_t direction = event.filter == Filter::kRead ? kReadable : kWritable;
    const bool ended = (event.flags & KEvent::kEof) != 0;
    watch.endedDirections = ended ? watch.endedDirections | direction : watch.endedDirections & ~direction;

    uint8_t flags = direction & watch.interest;
    if (watch.endedDirections == (kReadable | kWritable)) flags |= kHangUp;
    if (ended && event.fflags != 0) flags |= kHangUp | kError;
    if ((event.flags & KEvent::kError) != 0) flags |= kError;
    if (watch.interest != 0) return flags;
    flags &= ~watch.reported;
    watch.reported |= flags;
    return flags;
  }

  const std::function<std::unique_ptr<KernelQueue>()> openQueue_;
  // The queue is replaced only under firstUseMutex_ and before inUse_ is set. From then on any thread may read it.
  std::unique_ptr<KernelQueue> queue_;
  Mutex firstUseMutex_;
  std::atomic<bool> inUse_ = false;
  std::atomic<bool> wakeupMissed_ = false;  // Set when a child could not open its queue, perhaps in wakeup().

  absl::flat_hash_map<int, Watch> watches_;
  std::array<KEvent, KernelQueue::kMaxEvents> ready_;
  std::array<Event, KernelQueue::kMaxEvents> events_;
};

}  // namespace

std::unique_ptr<Selector> newKQueueSelector(std::function<std::unique_ptr<KernelQueue>()> openQueue) {
  return std::make_unique<KQueueSelector>(std::move(openQueue));
}

}  // namespace netty::internal
