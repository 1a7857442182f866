// DefaultEventExecutorGroup, threads for work that would block an event loop. Thread-safe.
//
//   DefaultEventExecutorGroup blocking(16);
//   pipeline.addLast(blocking, make<DatabaseHandler>());
#pragma once

#include <cstdint>

#include "netty_cpp/concurrent/multithread_event_executor_group.h"
#include "netty_cpp/concurrent/thread_factory.h"

namespace netty {

class DefaultEventExecutorGroup : public MultithreadEventExecutorGroup {
 public:
  // 0 threads means defaultThreadCount().
  explicit DefaultEventExecutorGroup(int32_t nThreads = 0, Ref<Executor> executor = Ref<Executor>());
  DefaultEventExecutorGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory);
};

}  // namespace netty
