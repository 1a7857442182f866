// Two event loops hand tasks to each other through execute(). It is its own load: see turns.h. Handoff.java is the
// same.
//
// Usage: handoff nio|epoll|io_uring

#include <atomic>
#include <latch>
#include <string_view>
#include <thread>

#include "netty_cpp/tests/benchmarks/turns.h"
#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/epoll/epoll_io_handler.h"
#include "netty_cpp/transport/io_uring/io_uring.h"
#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"
#include "netty_cpp/transport/multi_thread_io_event_loop_group.h"
#include "netty_cpp/transport/nio/nio_io_handler.h"

namespace netty::benchmark {
namespace {

constexpr int kChains = 256;

struct Relay {
  // Each task makes the next, for the other loop.
  void pass(EventLoop& to, EventLoop& from, size_t hops) {
    to.execute([this, &to, &from, hops] {
      if (!to.inEventLoop()) errx(1, "a task ran on the wrong thread");
      if (!stopping.load(std::memory_order_acquire)) return pass(from, to, hops + 1);
      total += hops;
      finished.count_down();
    });
  }

  std::atomic<bool> stopping = false;
  std::atomic<size_t> total = 0;
  std::latch finished{kChains};
};

Ref<IoHandlerFactory> factoryOf(std::string_view transport) {
  if (transport == "nio") return NioIoHandler::newFactory();
  if (transport == "epoll") return EpollIoHandler::newFactory();
  if (transport == "io_uring") return IoUringIoHandler::newFactory();
  errx(2, "usage: handoff nio|epoll|io_uring");
}

void relayTasks(std::string_view transport) {
  MultiThreadIoEventLoopGroup group(2, factoryOf(transport));
  EventLoop& first = group.next();
  EventLoop& second = group.next();
  takeTurns([&](Clock::time_point deadline) {
    Relay relay;
    for (int chain = 0; chain < kChains; ++chain) relay.pass(first, second, 1);
    std::this_thread::sleep_until(deadline);
    relay.stopping = true;
    relay.finished.wait();
    // The task that counted down may still be using the latch.
    first.submit([] {}).sync();
    second.submit([] {}).sync();
    return Outcome{relay.total};
  });
}

}  // namespace
}  // namespace netty::benchmark

int main(int argc, char** argv) { netty::benchmark::relayTasks(argc == 2 ? argv[1] : ""); }
