// LoopTie, a channel's tie to its event loop: which loop that is, and the Refs that the loop is counting by itself. It
// is part of the channel's ChannelUnsafe, and a Registration changes it.
//
// Promises, contexts and tasks take and drop a Ref to their channel all the time, nearly always on its loop. While the
// loop holds the channel, the count cannot reach zero. So the loop keeps a count of its own, with plain additions, and
// adds that to the shared count when it lets go. Other threads use the shared count as usual, against a reserve that
// stands for whatever the loop has yet to add.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/concurrent/event_executor.h"

namespace netty::internal {

class LoopTie {
 public:
  LoopTie() = default;
  LoopTie(const LoopTie&) = delete;
  ~LoopTie() { Ref<EventExecutor>::adopt(loopOrNull()).reset(); }

  // Any thread may call these. The loop is null until the first registration, and remains after the channel has left.
  EventExecutor* loopOrNull() const noexcept { return loop_.load(std::memory_order_acquire); }
  [[gnu::always_inline]] bool isOnLoopThread() const noexcept {
    return currentExecutor != nullptr && currentExecutor == loopOrNull();
  }
  // Whether the calling thread is a loop that holds the channel. That loop cannot end before the thread has unwound.
  [[gnu::always_inline]] bool isAtHome() const noexcept { return isOnLoopThread() && ownCount() != kNotCounting; }
  bool hasEverJoined() const noexcept { return joins() != 0; }
  // It tells one registration from the next.
  uint16_t joins() const noexcept { return joins_.load(std::memory_order_relaxed); }

  // Counts a Ref to the channel that is taken (1) or dropped (-1). False if the shared count has to do that instead.
  [[gnu::always_inline]] bool tryCount(int32_t change) noexcept {
    if (!isOnLoopThread()) return false;
    const int32_t before = ownCount();
    const int32_t after = before + change;
    if (before == kNotCounting || after <= kNotCounting || after > INT16_MAX) return false;
    ownCount_.store(static_cast<int16_t>(after), std::memory_order_relaxed);
    return true;
  }
  // What the shared count lacks of the true one.
  int32_t correction() const noexcept {
    const int32_t own = ownCount();
    return own == kNotCounting ? 0 : own - kReserve;
  }

  // The rest is for the loop, or for the thread that chooses the first loop.

  // Gives the previous loop.
  Ref<EventExecutor> setLoop(EventExecutor& loop) {
    EventExecutor* previous = loopOrNull();
    loop_.store(Ref(loop).detach(), std::memory_order_release);
    return Ref<EventExecutor>::adopt(previous);
  }
  void noteJoin() noexcept { joins_.store(joins() == UINT16_MAX ? 1 : joins() + 1, std::memory_order_relaxed); }
  int32_t& placeInLoop() noexcept { return placeInLoop_; }

  // The loop's hold counts as one Ref. Letting go may deallocate the channel, and this tie with it.
  void hold(const ReferenceCounted& channel) noexcept {
    // A loop without a thread of its own cannot tell its callers apart.
    const bool counts = isOnLoopThread();
    RefAccess::add(channel, counts ? kReserve + 1 : 1);
    if (counts) ownCount_.store(0, std::memory_order_relaxed);
  }
  void letGo(const ReferenceCounted& channel) noexcept {
    const int32_t change = correction() - 1;
    ownCount_.store(kNotCounting, std::memory_order_relaxed);
    RefAccess::add(channel, change);
  }

 private:
  static constexpr int32_t kNotCounting = INT16_MIN;
  static constexpr int32_t kReserve = INT16_MAX;

  int32_t ownCount() const noexcept { return ownCount_.load(std::memory_order_relaxed); }

  std::atomic<EventExecutor*> loop_ = nullptr;  // Counted.
  int32_t placeInLoop_ = 0;
  std::atomic<uint16_t> joins_ = 0;
  std::atomic<int16_t> ownCount_ = kNotCounting;
};

}  // namespace netty::internal
