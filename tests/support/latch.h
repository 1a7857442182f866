// Lets a test wait for other threads without sleeping, and without hanging when they never come.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <source_location>

namespace netty::test {

// Long enough for a sanitizer build on a busy machine. Only a failing test waits this long.
inline constexpr std::chrono::seconds kTimeout{20};

// Thread-safe. A waiter may destroy the latch as soon as await() returns true.
class Latch {
 public:
  explicit Latch(int64_t count = 1) : count_(count) {}

  void countDown();
  int64_t getCount() const;

  // Waits for the count to reach zero. After kTimeout it fails the test, at the caller's line, and returns false.
  bool await(std::source_location caller = std::source_location::current());

 private:
  mutable std::mutex mutex_;
  std::condition_variable reachedZero_;
  int64_t count_;
};

}  // namespace netty::test
