// DefaultEventLoopGroup, loops that do no I/O, for local channels. Thread-safe, and safe on the stack.
#pragma once

#include <cstdint>

#include "netty_cpp/concurrent/thread_factory.h"
#include "netty_cpp/transport/multithread_event_loop_group.h"
#include "netty_cpp/transport/single_thread_event_loop.h"

namespace netty {

// Once started, it lives until shutdownGracefully().
class DefaultEventLoop final : public SingleThreadEventLoop {
 public:
  explicit DefaultEventLoop(Ref<Executor> executor = nullptr) : SingleThreadEventLoop(std::move(executor), true) {}

 private:
  void run() override;
};

class DefaultEventLoopGroup : public MultithreadEventLoopGroup {
 public:
  // 0 threads means defaultThreadCount().
  explicit DefaultEventLoopGroup(int32_t nThreads = 0, Ref<Executor> executor = Ref<Executor>());
  DefaultEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory);
};

}  // namespace netty
