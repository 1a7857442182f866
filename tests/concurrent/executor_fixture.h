// A fixture with one executor, which ends by checking that nothing unexpected was logged.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/tests/support/log_capture.h"

namespace netty::test {

class ExecutorFixture : public testing::Test {
 protected:
  void TearDown() override {
    stop();
    EXPECT_EQ(logs_.count(), expectedEntries_) << logs_.text();
  }

  void stop() { EXPECT_TRUE(group_.shutdownGracefully({}, kTimeout).await(kTimeout)); }

  // Runs the task on the executor, after every earlier one, and waits for it.
  void runAndWait(AnyRunnable task = [] {}) { executor_.submit(std::move(task)).sync(); }

  // Waits for the one entry that contains `part`.
  void expectLogged(std::string_view part) {
    ++expectedEntries_;
    logs_.await(part);
  }

  const LogCapture logs_;
  std::string order_;  // For tasks and listeners to append to.
  DefaultEventExecutorGroup group_{1};
  EventExecutor& executor_ = group_.next();

 private:
  int64_t expectedEntries_ = 0;
};

}  // namespace netty::test
