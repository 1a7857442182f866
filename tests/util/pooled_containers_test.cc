#include "netty_cpp/util/internal/pooled_containers.h"

#include <deque>
#include <memory>
#include <random>

#include "gtest/gtest.h"

namespace netty::test {
namespace {

TEST(PooledQueueTest, AgreesWithADequeAsItWrapsGrowsAndEmpties) {
  std::mt19937 random(18);
  internal::PooledQueue<std::unique_ptr<int>> queue;
  std::deque<int> model;
  for (int step = 0; step < 40'000; ++step) {
    // The queue grows in the first half of each period, past the size at which it gives its ring back.
    const bool grows = step % 10'000 < 4000;
    if (model.empty() || random() % 10 < (grows ? 8U : 2U)) {
      queue.add(std::make_unique<int>(model.emplace_back(step)));
    } else if (random() % 2 == 0) {
      ASSERT_EQ(*queue.takeFront(), model.front());
      model.pop_front();
    } else {
      ASSERT_EQ(*queue.takeBack(), model.back());
      model.pop_back();
    }
    ASSERT_EQ(queue.size(), model.size());
    if (model.empty()) continue;
    const size_t index = random() % model.size();
    ASSERT_EQ(*queue[index], model[index]);
  }
}

TEST(PooledQueueTest, AnElementsDestructorMayAddToTheQueue) {
  internal::PooledQueue<std::shared_ptr<void>> queue;
  int destroyed = 0;
  queue.add(std::shared_ptr<void>(nullptr, [&](void*) {
    for (int i = 0; i < 5; ++i) queue.add(std::shared_ptr<void>(nullptr, [&](void*) { ++destroyed; }));
  }));
  queue.clear();
  EXPECT_EQ(destroyed, 5);
  EXPECT_TRUE(queue.empty());
}

}  // namespace
}  // namespace netty::test
