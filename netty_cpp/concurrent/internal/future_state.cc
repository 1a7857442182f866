#include "netty_cpp/concurrent/internal/future_state.h"

#include <condition_variable>
#include <memory>
#include <thread>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/internal/wait_until.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

constexpr InternalLogger kPromiseLogger("netty.Promise");

// Listeners that complete other promises nest this deep; the rest of the chain goes on in a task.
constexpr int32_t kMaxListenerDepth = 8;
constinit thread_local int32_t listenerDepth = 0;

// Blocked threads share a few condition variables, so that a future needs none.
struct WaitRoom {
  Mutex mutex;  // Guards no data: it keeps a notification from coming just before the wait.
  std::condition_variable done;
};

WaitRoom& waitRoomOf(const FutureState* state) {
  constexpr size_t kRooms = 31;
  static auto* const rooms = new WaitRoom[kRooms];  // Never destroyed: threads may wait while the process exits.
  return rooms[reinterpret_cast<uintptr_t>(state) % kRooms];
}

}  // namespace

void throwNullFuture() { throw NullPointerException("this future or promise is null: default-made or moved from"); }

[[gnu::hot]] void FutureState::releaseShared(HandleKind kind) noexcept {
  if (isSoleHandle(kind) && (status() == kSucceeded || isVoid())) {
    delete this;
    return;
  }
  constexpr auto kOnePromise = static_cast<uint64_t>(HandleKind::kPromise);
  if (kind == HandleKind::kPromise && !isDone() && !isVoid()) {
    // The last promise must fail the future while it still holds its count.
    uint64_t handles = handles_.load(std::memory_order_acquire);
    while (handles >= 2 * kOnePromise) {
      if (handles_.compare_exchange_weak(handles, handles - kOnePromise, std::memory_order_acq_rel)) return;
    }
    breakPromise();
  }
  const auto one = static_cast<uint64_t>(kind);
  if (handles_.fetch_sub(one, std::memory_order_acq_rel) != one) return;
  if ((flags() & (kStatusMask | kObserved)) == kFailed) reportUnobserved(cause_);
  delete this;
}

[[gnu::noinline]] void FutureState::breakPromise() noexcept {
  Throwable cause = BrokenPromiseException("the promise was dropped before it was completed");
  if (!lockIfPending()) return;
  cause_ = std::move(cause);
  // A destructor is no place for a user's listener: whoever dropped the promise may be in the middle of a change.
  if (unlockAs(kFailed)) notifyLater();
}

void FutureState::reportUnobserved(const Throwable& cause) noexcept {
  kPromiseLogger.warn("A future failed and nobody looked at it: {}", cause);
}

uint32_t FutureState::lock() noexcept {
  while (true) {
    uint32_t flags = flags_.load(std::memory_order_relaxed) & ~kLocked;
    if (flags_.compare_exchange_strong(flags, flags | kLocked, std::memory_order_acquire)) return flags;
    std::this_thread::yield();
  }
}

bool FutureState::lockIfPending(uint32_t unlessSet) noexcept {
  if ((lock() & (kStatusMask | unlessSet)) == 0) return true;
  unlock();
  return false;
}

// Returns whether there are listeners. If so it has taken a future's count for notifyLater() or notifyListeners(),
// since a thread that sees the outcome may destroy the very handle that the completer is using.
bool FutureState::unlockAs(uint32_t status) noexcept {
  const bool hasListeners = newestListener_ != nullptr;
  if (hasListeners) retain(HandleKind::kFuture);
  if ((flags_.fetch_xor(kLocked | status, std::memory_order_acq_rel) & kWaiters) != 0) {
    WaitRoom& room = waitRoomOf(this);
    const MutexLock lock(room.mutex);
    room.done.notify_all();
  }
  return hasListeners;
}

void FutureState::publish(uint32_t status) {
  if (unlockAs(status)) notifyListeners();
}

bool FutureState::isSuccess() noexcept {
  const uint32_t now = status();
  if (now == kFailed) flags_.fetch_or(kObserved, std::memory_order_relaxed);
  return now == kSucceeded;
}

Throwable FutureState::cause() noexcept { return isDone() && !isSuccess() ? cause_ : Throwable(); }

bool FutureState::trySuccess() {
  uint32_t before = flags();
  if ((before & (kStatusMask | kVoid)) != 0) return false;
  const bool isPlain = (before & ~kUncancellable) == 0;
  if (isPlain && flags_.compare_exchange_strong(before, before | kSucceeded, std::memory_order_acq_rel)) return true;
  return trySuccess([] {});
}

[[gnu::hot]] void FutureState::succeedOwned() {
  if (!isSoleHandle(HandleKind::kPromise) || (newestListener_ != nullptr && !canNotifyHere()))
    return void(trySuccess());
  // isSoleHandle() has acquired what the former handles did. Another thread can get a new one only from this thread.
  const uint32_t before = flags_.load(std::memory_order_relaxed);
  if ((before & (kStatusMask | kVoid)) != 0) return;
  flags_.store(before | kSucceeded, std::memory_order_relaxed);
  if (newestListener_ == nullptr) return;
  notifying_ = true;
  notifyEach(takeListeners());
  // A listener may have added another, or have given its future to a thread that is doing so.
  if (isSoleHandle(HandleKind::kPromise) && newestListener_ == nullptr) {
    notifying_ = false;
  } else {
    lock();
    notifyRestAndUnlock();
  }
}

void FutureState::watchUnshared(ListenerNode* node) noexcept {
  link(node);
  flags_.store(kListened | kObserved | kUncancellable, std::memory_order_relaxed);
}

bool FutureState::tryFailure(const Throwable& cause) {
  if (!cause) throw NullPointerException("a promise cannot fail with a null cause");
  if (isVoid()) {
    const FutureHandle self(this);
    onVoidFailure(cause);
    return false;
  }
  if (!lockIfPending()) return false;
  cause_ = cause;
  publish(cause.is<CancellationException>() ? kCancelled : kFailed);
  return true;
}

bool FutureState::cancel() {
  if (!isCancellable()) return false;
  Throwable cause = CancellationException("the operation was cancelled");
  if (!lockIfPending(kUncancellable)) return false;
  cause_ = std::move(cause);
  const FutureHandle self(this);
  const bool hasListeners = unlockAs(kCancelled);
  onCancelled();
  if (hasListeners) notifyListeners();
  return true;
}

bool FutureState::setUncancellable() noexcept {
  uint32_t flags = flags_.load(std::memory_order_acquire);
  // A locked state may be on its way to cancelled.
  while ((flags & kLocked) != 0 ||
         ((flags & kUncancellable) == 0 &&
          !flags_.compare_exchange_strong(flags, flags | kUncancellable, std::memory_order_acq_rel))) {
    std::this_thread::yield();
    flags = flags_.load(std::memory_order_acquire);
  }
  return (flags & kStatusMask) != kCancelled;
}

void FutureState::failCompletingTwice(const Throwable& cause) {
  if (!isVoid()) throw IllegalStateException("the promise is complete already", cause);
}

void FutureState::failIfVoid() const {
  if (isVoid()) throw IllegalStateException("a void promise has no outcome to wait or listen for; use unvoid()");
}

void FutureState::addListener(ListenerNode* node, bool seesFailure) {
  std::unique_ptr<ListenerNode> owned(node);
  failIfVoid();
  const bool done = (lock() & kStatusMask) != kPending;
  link(owned.release());
  const uint32_t marks = seesFailure ? kListened | kObserved : kListened;
  uint32_t before = flags_.load(std::memory_order_relaxed);
  while (!flags_.compare_exchange_weak(before, (before | marks) & ~kLocked, std::memory_order_acq_rel)) {
  }
  if (!done) return;
  retain(HandleKind::kFuture);
  notifyListeners();
}

void FutureState::removeListener(const ReferenceCounted& listener) {
  std::unique_ptr<ListenerNode> removed;
  lock();
  for (ListenerNode* node = newestListener_; node != nullptr;) {
    node = node->next;  // The oldest comes first.
    if (node->identity() == &listener) {
      unlink(node);
      removed.reset(node);
      break;
    }
    if (node == newestListener_) break;
  }
  unlock();
}

void FutureState::withdrawListener(ListenerNode* node) noexcept {
  if (!lockIfPending()) return;
  unlink(node);
  unlock();
  delete node;
}

// The caller of link() and unlink() holds the state's lock.
void FutureState::link(ListenerNode* node) noexcept {
  node->previous = newestListener_ != nullptr ? newestListener_ : node;
  node->next = newestListener_ != nullptr ? newestListener_->next : node;
  node->previous->next = node->next->previous = newestListener_ = node;
}

void FutureState::unlink(ListenerNode* node) noexcept {
  node->previous->next = node->next;
  node->next->previous = node->previous;
  if (node == newestListener_) newestListener_ = node->previous != node ? node->previous : nullptr;
}

bool FutureState::canNotifyHere() const { return listenerDepth < kMaxListenerDepth && executor().inEventLoop(); }

// notifyListeners() and notifyLater() each release one future's count, which their caller has taken.
void FutureState::notifyListeners() {
  if (!canNotifyHere()) return notifyLater();
  notifyNow();
  release(HandleKind::kFuture);
}

void FutureState::notifyLater() {
  executor().executeCleanup([self = FutureHandle(this)] { self->notifyNow(); });
  release(HandleKind::kFuture);
}

// Takes all the listeners as a list, oldest first. The caller holds the state's lock.
ListenerNode* FutureState::takeListeners() noexcept {
  ListenerNode* newest = std::exchange(newestListener_, nullptr);
  return newest != nullptr ? std::exchange(newest->next, nullptr) : nullptr;
}

void FutureState::notifyNow() noexcept {
  lock();
  // A listener added during notification waits its turn in the loop further down the stack.
  if (std::exchange(notifying_, true)) return unlock();
  notifyRestAndUnlock();
}

void FutureState::notifyRestAndUnlock() noexcept {
  while (ListenerNode* oldest = takeListeners()) {
    unlock();
    notifyEach(oldest);
    lock();
  }
  notifying_ = false;
  unlock();
}

void FutureState::notifyEach(ListenerNode* oldest) noexcept {
  ++listenerDepth;
  while (oldest != nullptr) {
    const std::unique_ptr<ListenerNode> node(std::exchange(oldest, oldest->next));
    try {
      node->notify(*this);
    } catch (...) {
      kPromiseLogger.warn("A listener threw {}", Throwable::current());
    }
  }
  --listenerDepth;
}

bool FutureState::wouldDeadlock() const { return executor().isCurrentThread(); }

bool FutureState::await(std::chrono::nanoseconds timeout) {
  failIfVoid();
  if (isDone()) return true;
  if (timeout <= timeout.zero()) return false;
  if (wouldDeadlock()) throw BlockingOperationException("waiting for a future on its own executor would never end");

  WaitRoom& room = waitRoomOf(this);
  MutexLock lock(room.mutex);
  flags_.fetch_or(kWaiters, std::memory_order_acq_rel);
  const TimePoint deadline = deadlineAfter(std::chrono::steady_clock::now(), timeout);
  while (!isDone() && waitUntil(room.done, lock, deadline)) {
  }
  return isDone();
}

void FutureState::sync() {
  await();
  if (!isSuccess()) cause_.rethrow();
}

}  // namespace netty::internal
