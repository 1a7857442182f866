// A write's promise is copied and dropped at every handler on its way, nearly always on one thread. For the length of
// one call, that thread counts the handles with plain additions, and then settles up in one atomic step. Other threads
// count as usual meanwhile, against a reserve that keeps the total from reaching zero.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "netty_cpp/concurrent/internal/future_state.h"

namespace netty::internal {

class LocallyCountedPromise {
 public:
  // Calls `use(const P&)`, and gives the promise's future as an F. `promise` must be its state's only handle.
  template <class F, class P, class Use>
  [[gnu::always_inline]] static F lend(P promise, Use use) {
    FutureState& state = *promise.state();
    F future(FutureHandle::adopt(&state));  // Keeps the state alive for the destructor of `counting`.
    {
      const LocallyCountedPromise counting(state, kOnePromise + kOneFuture, kOneFuture);
      const P lent(std::move(promise));
      use(lent);
    }
    return future;
  }

  // Calls `use()`, during which the caller keeps its promise, which must be the only handle on `state`.
  template <class Use>
  [[gnu::noinline]] static void whileHeld(FutureState& state, Use use) {
    const LocallyCountedPromise counting(state, kOnePromise, kOnePromise);
    use();
  }

 private:
  // The caller has all the `handles` that there are, and will still have `kept` of them at the end.
  LocallyCountedPromise(FutureState& state, uint64_t handles, uint64_t kept) noexcept
      : state_(state),
        kept_(kept),
        outerState_(std::exchange(FutureState::localState_, &state)),
        outerChange_(std::exchange(FutureState::localChange_, 0)) {
    state.handles_.store(kReserve + handles, std::memory_order_relaxed);
  }
  LocallyCountedPromise(const LocallyCountedPromise&) = delete;

  ~LocallyCountedPromise() {
    FutureState::localState_ = outerState_;
    const uint64_t due = std::exchange(FutureState::localChange_, outerChange_) - kReserve;
    uint64_t handles = state_.handles_.load(std::memory_order_acquire) + due;
    if (handles == kept_) {
      state_.handles_.store(handles, std::memory_order_relaxed);  // Nobody else has a handle to copy or to drop.
    } else {
      handles = state_.handles_.fetch_add(due, std::memory_order_acq_rel) + due;
    }
    if (handles < kOnePromise && !state_.isDone()) [[unlikely]]
      state_.breakPromise();
  }

  static constexpr auto kOnePromise = static_cast<uint64_t>(HandleKind::kPromise);
  static constexpr auto kOneFuture = static_cast<uint64_t>(HandleKind::kFuture);
  static constexpr uint64_t kReserve = (kOnePromise + kOneFuture) << 30;

  FutureState& state_;
  const uint64_t kept_;
  FutureState* const outerState_;
  const uint64_t outerChange_;
};

}  // namespace netty::internal
