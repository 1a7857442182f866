// What a promise and its futures share. Thread-safe, and without a mutex or condition variable of its own.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class EventExecutor;

namespace internal {

class FutureState;

class ListenerNode : public Pooled {
 public:
  virtual ~ListenerNode() = default;
  virtual void notify(FutureState& state) = 0;
  // The listener object, for removeListener(); null for a callable.
  virtual const ReferenceCounted* identity() const noexcept { return nullptr; }

  // A future's listeners form a ring, so that any of them can be removed in constant time.
  ListenerNode* next = nullptr;
  ListenerNode* previous = nullptr;
};

// Promises and futures are counted apart, in one word, to notice when the last promise goes unfinished.
enum class HandleKind : uint64_t { kFuture = 1, kPromise = uint64_t{1} << 32 };

class FutureState : public Pooled {
 public:
  FutureState(const FutureState&) = delete;

  void retain(HandleKind kind) noexcept {
    if (this == localState_) {
      localChange_ += static_cast<uint64_t>(kind);
    } else {
      handles_.fetch_add(static_cast<uint64_t>(kind), std::memory_order_relaxed);
    }
  }
  void release(HandleKind kind) noexcept {
    if (this == localState_) {
      localChange_ -= static_cast<uint64_t>(kind);
    } else {
      releaseShared(kind);
    }
  }

  bool isDone() const noexcept { return status() != kPending; }
  bool isCancelled() const noexcept { return status() == kCancelled; }
  bool hasFailed() const noexcept { return status() >= kFailed; }  // Or was cancelled.
  bool isCancellable() const noexcept { return (flags() & (kStatusMask | kUncancellable)) == 0; }
  bool isVoid() const noexcept { return (flags() & kVoid) != 0; }
  // Asking for the outcome, unlike the questions above, counts as having seen a failure.
  bool isSuccess() noexcept;
  Throwable cause() noexcept;
  bool isSoleHandle(HandleKind kind) const noexcept {
    return handles_.load(std::memory_order_acquire) == static_cast<uint64_t>(kind);
  }
  // True if the caller's promise is the only handle, is pending and has no listener: nobody can ever see the outcome.
  bool isUnwatched() const noexcept {
    return isSoleHandle(HandleKind::kPromise) && (flags() & (kStatusMask | kListened | kVoid)) == 0;
  }
  // These three are for a state that no other thread can reach. reviveUnshared() makes an unwatched state pending
  // again, so that it can serve another operation. watchUnshared() gives a new state its first listener, which it
  // takes, and makes the state uncancellable.
  void watchUnshared(ListenerNode* node) noexcept;
  void succeedUnshared() noexcept { flags_.store(kSucceeded, std::memory_order_relaxed); }
  void reviveUnshared() noexcept { flags_.store(kPending, std::memory_order_relaxed); }

  // Succeeds if still pending, after `store` has put the value in place. `store` must not throw or block.
  template <class Store>
  bool trySuccess(Store store) {
    if (!lockIfPending()) return false;
    store();
    publish(kSucceeded);
    return true;
  }
  bool trySuccess();
  // The same, and cheaper if the caller's promise is the only handle. Neither another thread nor a listener may be able
  // to reach that promise.
  void succeedOwned();
  bool tryFailure(const Throwable& cause);
  bool cancel();
  // False only if already cancelled.
  bool setUncancellable() noexcept;
  // The error for completing twice, which a void promise is spared.
  void failCompletingTwice(const Throwable& cause = {});

  // Takes the node, even if it throws. A listener that only tidies up does not count as having seen a failure.
  void addListener(ListenerNode* node, bool seesFailure = true);
  void removeListener(const ReferenceCounted& listener);
  // Removes a node that addListener() took, in constant time. Once the future is done this does nothing, and the node
  // may be gone already.
  void withdrawListener(ListenerNode* node) noexcept;

  // False on timeout. Throws BlockingOperationException on the thread that would have to complete it.
  bool await(std::chrono::nanoseconds timeout = std::chrono::nanoseconds::max());
  void sync();

  // Where listeners run.
  virtual EventExecutor& executor() const = 0;

 protected:
  // A new state has one promise handle. A void one never completes, and reports each failure to onVoidFailure().
  explicit FutureState(bool isVoid = false) noexcept : flags_(isVoid ? kVoid | kUncancellable : 0) {}
  virtual ~FutureState() = default;

  // Runs on the cancelling thread, before the listeners.
  virtual void onCancelled() {}
  virtual void onVoidFailure(const Throwable& cause) {}
  // Runs as the last handle goes, if the future failed and nobody looked.
  virtual void reportUnobserved(const Throwable& cause) noexcept;
  // Whether waiting on this thread could never end.
  virtual bool wouldDeadlock() const;

 private:
  friend class LocallyCountedPromise;

  static constexpr uint32_t kPending = 0, kSucceeded = 1, kFailed = 2, kCancelled = 3, kStatusMask = 3;
  static constexpr uint32_t kLocked = 4;  // Guards the listeners, and the step from pending to done.
  static constexpr uint32_t kUncancellable = 8, kObserved = 16, kWaiters = 32, kVoid = 64, kListened = 128;

  uint32_t flags() const noexcept { return flags_.load(std::memory_order_acquire); }
  uint32_t status() const noexcept { return flags() & kStatusMask; }

  void releaseShared(HandleKind kind) noexcept;
  void breakPromise() noexcept;
  uint32_t lock() noexcept;
  void unlock() noexcept { flags_.fetch_and(~kLocked, std::memory_order_release); }
  bool lockIfPending(uint32_t unlessSet = kVoid) noexcept;
  bool unlockAs(uint32_t status) noexcept;
  void publish(uint32_t status);
  bool canNotifyHere() const;
  void notifyListeners();
  void notifyLater();
  void notifyNow() noexcept;
  void notifyRestAndUnlock() noexcept;
  void notifyEach(ListenerNode* oldest) noexcept;
  void link(ListenerNode* node) noexcept;
  void unlink(ListenerNode* node) noexcept;
  ListenerNode* takeListeners() noexcept;
  void failIfVoid() const;

  // The one state whose handles this thread is counting by itself, and what it has yet to add to its handles_.
  static inline constinit thread_local FutureState* localState_ = nullptr;
  static inline constinit thread_local uint64_t localChange_ = 0;

  std::atomic<uint64_t> handles_ = static_cast<uint64_t>(HandleKind::kPromise);
  std::atomic<uint32_t> flags_;
  bool notifying_ = false;
  Throwable cause_;
  ListenerNode* newestListener_ = nullptr;
};

// The state of a Future<T>.
template <class T>
class TypedState : public FutureState {
 public:
  std::optional<T> value;
};

template <>
class TypedState<void> : public FutureState {
 protected:
  using FutureState::FutureState;
};

// A state whose listeners run on one given executor. The parameter delays the need for EventExecutor's definition.
template <class T, class Executor = EventExecutor>
class ExecutorState : public TypedState<T> {
 public:
  explicit ExecutorState(Executor& executor) : executor_(executor) {}
  EventExecutor& executor() const override { return *executor_; }

 private:
  Ref<Executor> executor_;
};

[[noreturn]] void throwNullFuture();

// One count of one kind on a state.
template <HandleKind kKind>
class StateHandle {
 public:
  StateHandle() noexcept = default;
  explicit StateHandle(FutureState* state) noexcept : state_(state) {
    if (state != nullptr) state->retain(kKind);
  }
  StateHandle(const StateHandle& other) noexcept : StateHandle(other.state_) {}
  StateHandle(StateHandle&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  StateHandle& operator=(StateHandle other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~StateHandle() {
    if (state_ != nullptr) state_->release(kKind);
  }

  // Takes over a count, such as the promise's that a new state is born with.
  static StateHandle adopt(FutureState* state) noexcept {
    StateHandle handle;
    handle.state_ = state;
    return handle;
  }

  FutureState* get() const noexcept { return state_; }
  FutureState* operator->() const {
    if (state_ == nullptr) [[unlikely]]
      throwNullFuture();
    return state_;
  }

 private:
  FutureState* state_ = nullptr;
};

using FutureHandle = StateHandle<HandleKind::kFuture>;
using PromiseHandle = StateHandle<HandleKind::kPromise>;

}  // namespace internal
}  // namespace netty
