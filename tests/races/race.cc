#include "netty_cpp/tests/races/race.h"

#include <latch>
#include <thread>
#include <utility>

namespace netty::test {

void Racer::dawdle(int most) {
  for (int left = below(most + 1); left > 0; --left) std::this_thread::yield();
}

void race(int count, const Part& crowd, const std::vector<Part>& others) {
  static uint32_t seed = 0;
  std::vector<Part> parts(count, crowd);
  parts.insert(parts.end(), others.begin(), others.end());
  std::latch start(std::ssize(parts));
  std::vector<std::jthread> threads;
  threads.reserve(parts.size());
  for (int i = 0; i < std::ssize(parts); ++i) {
    threads.emplace_back([&, racer = Racer{i, std::mt19937(++seed)}]() mutable {
      start.arrive_and_wait();
      parts[racer.index](racer);
    });
  }
}

void Completions::watch(const Future<void>& future) {
  watched_.fetch_add(1, std::memory_order_relaxed);
  future.addListener([this, called = false](const Future<void>& done) mutable {
    EXPECT_FALSE(std::exchange(called, true));
    successes_.fetch_add(done.isSuccess() ? 1 : 0, std::memory_order_relaxed);
    calls_.fetch_add(1, std::memory_order_release);
  });
}

void Completions::expectEachOnce() const {
  eventually([this] { return calls_ >= watched_; });
  EXPECT_EQ(calls_, watched_);
}

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + kTimeout;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      ADD_FAILURE() << "the condition never came to hold";
      return false;
    }
    std::this_thread::yield();
  }
  return true;
}

void Races::TearDown() {
  ContractTest::TearDown();
  EXPECT_EQ(ByteBufAllocator::defaultAllocator().metric().liveBuffers, buffersBefore_);
}

INSTANTIATE_TEST_SUITE_P(, Races, testing::Values(Transport::epoll(), Transport::ioUring()),
                         testing::PrintToStringParamName());

}  // namespace netty::test
