// Some futures give what one caller alone may have and must give back: a connection, a stream, a pool's channel. When a
// coroutine stops waiting for such a future, nobody would ever do that. Any thread may use this. Internal.
#pragma once

#include <atomic>
#include <functional>
#include <utility>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/promise.h"

namespace netty::internal {

// A second base of such a future's state.
class Claim {
 public:
  // Only after success. A second release could end the loan of whoever has the channel by then.
  void giveBackOnce() {
    if (!givenBack_.exchange(true)) giveBack();
  }

 protected:
  ~Claim() = default;

 private:
  virtual void giveBack() = 0;

  std::atomic<bool> givenBack_ = false;
};

inline bool isClaim(FutureState& state) { return dynamic_cast<Claim*>(&state) != nullptr; }

// Cancels a claim or, if it is too late for that, gives its result back. It leaves any other future alone.
inline void giveUpIfClaim(FutureState& state) {
  struct GiveBack final : ListenerNode {
    void notify(FutureState& done) override {
      if (done.isSuccess()) dynamic_cast<Claim&>(done).giveBackOnce();
    }
  };
  if (isClaim(state) && !state.cancel()) state.addListener(new GiveBack);
}

template <class T>
Promise<T> newClaim(EventExecutor& executor, std::function<void(const T&)> giveBack) {
  class State final : public ExecutorState<T>, public Claim {
   public:
    State(EventExecutor& executor, std::function<void(const T&)> giveBack)
        : ExecutorState<T>(executor), giveBack_(std::move(giveBack)) {}
    void giveBack() override {
      if (this->value) giveBack_(*this->value);
    }

   private:
    const std::function<void(const T&)> giveBack_;
  };
  return Promise<T>(PromiseHandle::adopt(new State(executor, std::move(giveBack))));
}

}  // namespace netty::internal
