// TurnBudget keeps one piece of work from holding up an event loop.
//
//   while (hasMore()) {
//     if (!budget_.hasRoom()) return executor.executeNextTurn(goOn);
//     budget_.spend(doOneStep());
//   }
//
// A budget is whole again in each turn of its executor. Only that executor may use it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {
namespace internal {

// Counts the turns of the executors that run on this thread.
inline constinit thread_local uint32_t currentTurn = 0;

}  // namespace internal

class TurnBudget {
 public:
  static constexpr int32_t kBytesPerTurn = 256 * 1024;
  // A step takes time even if it moves few bytes, so it costs at least this much.
  static constexpr int32_t kMinStepBytes = 1024;

  bool hasRoom() const noexcept { return turn_ != internal::currentTurn || spent_ < kBytesPerTurn; }

  void spend(int64_t bytes) noexcept {
    const int64_t before = turn_ == internal::currentTurn ? spent_ : 0;
    const int64_t cost = std::clamp<int64_t>(bytes, kMinStepBytes, kBytesPerTurn);
    turn_ = internal::currentTurn;
    spent_ = static_cast<int32_t>(std::min<int64_t>(before + cost, kBytesPerTurn));
  }

 private:
  uint32_t turn_ = 0;
  int32_t spent_ = 0;
};

}  // namespace netty
