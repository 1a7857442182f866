// The kqueue selector against the system's kqueue, or against libkqueue with --config=libkqueue.
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>
#include <utility>

#include "gtest/gtest.h"
#include "netty_cpp/transport/nio/kqueue_selector/kqueue_provider.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

using namespace std::chrono_literals;

class RealKQueueTest : public testing::Test {
 protected:
  // Connects `near` and `far` over loopback TCP.
  void SetUp() override {
    const Ref<SelectorProvider> provider = kqueueSelectorProvider();
    if (!provider) GTEST_SKIP() << "this build has no kqueue";
    selector = provider->openSelector();
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int listener = ::socket(AF_INET, SOCK_STREAM, 0);
    near = ::socket(AF_INET, SOCK_STREAM, 0);
    ASSERT_TRUE(::bind(listener, name, size) == 0 && ::listen(listener, 1) == 0 &&
                ::getsockname(listener, name, &size) == 0 && ::connect(near, name, size) == 0);
    far = ::accept(listener, nullptr, nullptr);
    ::close(listener);
  }

  void TearDown() override {
    if (!selector) return;
    selector->remove(near);
    ::close(near);
    if (far >= 0) ::close(far);
  }

  int flagsWithin(Duration timeout) {
    const std::span<const Selector::Event> events = selector->select(timeout).events;
    EXPECT_LE(events.size(), 1U);
    return events.empty() ? 0 : events[0].flags;
  }

  std::unique_ptr<Selector> selector;
  int near = -1, far = -1;
  int64_t tag = 0;
  SelectionKey& key = reinterpret_cast<SelectionKey&>(tag);
};

TEST_F(RealKQueueTest, ReadinessLastsUntilTheDataIsRead) {
  selector->add(near, 0, key);
  ASSERT_EQ(::write(far, "x", 1), 1);
  EXPECT_EQ(flagsWithin(10ms), 0);
  selector->modify(near, Selector::kReadable, key);
  EXPECT_EQ(flagsWithin(20s), Selector::kReadable);
  EXPECT_EQ(flagsWithin(20s), Selector::kReadable);
  selector->modify(near, Selector::kReadable | Selector::kWritable, key);
  EXPECT_EQ(flagsWithin(20s), Selector::kReadable | Selector::kWritable);
  char byte = 0;
  ASSERT_EQ(::read(near, &byte, 1), 1);
  EXPECT_EQ(flagsWithin(20s), Selector::kWritable);
  selector->remove(near);
  EXPECT_EQ(flagsWithin(0s), 0);
}

TEST_F(RealKQueueTest, HalfCloseIsOnlyReadable) {
  ::shutdown(far, SHUT_WR);
  selector->add(near, Selector::kReadable, key);
  EXPECT_EQ(flagsWithin(20s), Selector::kReadable);
  selector->modify(near, Selector::kReadable | Selector::kWritable, key);
  EXPECT_EQ(flagsWithin(20s), Selector::kReadable | Selector::kWritable);
  selector->modify(near, Selector::kWritable, key);
  EXPECT_EQ(flagsWithin(20s), Selector::kWritable);
  selector->modify(near, 0, key);
  EXPECT_EQ(flagsWithin(10ms), 0);
}

TEST_F(RealKQueueTest, WithNoInterestAResetIsReportedOnce) {
  selector->add(near, Selector::kReadable, key);
  selector->modify(near, 0, key);
  const linger reset{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(far, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  ::close(std::exchange(far, -1));
  EXPECT_EQ(flagsWithin(20s), Selector::kHangUp | Selector::kError);
  EXPECT_EQ(flagsWithin(10ms), 0);
}

TEST_F(RealKQueueTest, WaitsOutTheTimeout) {
  selector->add(near, 0, key);
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(flagsWithin(20500us), 0);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 20500us);
}

TEST_F(RealKQueueTest, AnotherThreadWakesItEachTime) {
  for (int round = 0; round < 100; ++round) {
    std::thread waker([this] { selector->wakeup(); });
    EXPECT_TRUE(selector->select(Duration::max()).woken);
    waker.join();
    EXPECT_FALSE(selector->selectNow().woken);
  }
}

TEST_F(RealKQueueTest, RefusesADescriptorThatIsNotOpen) {
  EXPECT_THROW(selector->add(1'000'000, Selector::kReadable, key), IOException);
}

TEST_F(RealKQueueTest, WorksInAChildProcess) {
  const pid_t child = ::fork();
  if (child == 0) {
    selector->add(near, Selector::kWritable, key);
    selector->wakeup();
    const Selector::Selection selection = selector->select(20s);
    ::_exit(selection.woken && selection.events.size() == 1 ? 0 : 1);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace netty::internal
