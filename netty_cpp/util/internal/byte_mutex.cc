#include "netty_cpp/util/internal/byte_mutex.h"

#include <chrono>
#include <cstdint>
#include <thread>

namespace netty::internal {

// A holder that is running is done within the first rounds. One that has lost its processor gets it back through the
// yields, or through the sleeps if this thread has the higher priority.
void ByteMutex::waitAndLock() noexcept {
  constexpr int64_t kSpins = 200, kYields = 20;
  for (int64_t round = 0; locked_.load(std::memory_order_relaxed) || locked_.exchange(true, std::memory_order_acquire);
       ++round) {
    if (round >= kSpins + kYields) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (round >= kSpins) {
      std::this_thread::yield();
    }
  }
}

}  // namespace netty::internal
