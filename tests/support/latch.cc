#include "netty_cpp/tests/support/latch.h"

#include "gtest/gtest.h"

namespace netty::test {

void Latch::countDown() {
  std::lock_guard lock(mutex_);
  if (count_ == 0) return;
  if (--count_ == 0) reachedZero_.notify_all();
}

int64_t Latch::getCount() const {
  std::lock_guard lock(mutex_);
  return count_;
}

bool Latch::await(std::source_location caller) {
  std::unique_lock lock(mutex_);
  if (reachedZero_.wait_for(lock, kTimeout, [this] { return count_ == 0; })) return true;
  ADD_FAILURE_AT(caller.file_name(), caller.line()) << "the latch timed out with a count of " << count_;
  return false;
}

}  // namespace netty::test
