// MultiThreadIoEventLoopGroup, Netty 4.2's spelling of every group. Thread-safe, and safe on the stack.
//
//   MultiThreadIoEventLoopGroup group(4, NioIoHandler::newFactory());
#pragma once

#include <cstdint>

#include "netty_cpp/concurrent/thread_factory.h"
#include "netty_cpp/transport/io_handler_factory.h"
#include "netty_cpp/transport/multithread_event_loop_group.h"

namespace netty {

class MultiThreadIoEventLoopGroup : public MultithreadEventLoopGroup {
  using Factory = Ref<IoHandlerFactory>;

 public:
  // 0 threads means defaultThreadCount(). None starts before its loop has a task.
  explicit MultiThreadIoEventLoopGroup(const Factory& factory) : MultiThreadIoEventLoopGroup(0, factory) {}
  MultiThreadIoEventLoopGroup(int32_t nThreads, const Factory& factory);
  MultiThreadIoEventLoopGroup(int32_t nThreads, Ref<Executor> executor, const Factory& factory);
  MultiThreadIoEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory, const Factory& factory);
};

}  // namespace netty
