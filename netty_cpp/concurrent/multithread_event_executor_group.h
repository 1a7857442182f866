// MultithreadEventExecutorGroup, the base of groups with a fixed number of one-thread executors. Thread-safe.
//
// It is a facade that may live on the stack. The executors are counted, and stay valid, though shut down, after it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "netty_cpp/concurrent/event_executor_group_view.h"
#include "netty_cpp/concurrent/executor.h"
#include "netty_cpp/concurrent/single_thread_event_executor.h"

namespace netty {

class MultithreadEventExecutorGroup : public EventExecutorGroupView {
 public:
  // Waits out a graceful shutdown already begun, or else shuts down with no quiet period. It joins every thread but the
  // one that it runs on, which ends after its current task.
  ~MultithreadEventExecutorGroup() override;

  // Twice the number of processors that this thread may run on, or twice the cgroup's CPU quota if that is less.
  static int32_t defaultThreadCount();

 protected:
  // Calls `newChild(const Ref<Executor>&)`, which gives a Ref to a SingleThreadEventExecutor, `nThreads` times: 0 means
  // defaultThreadCount(). A null `executor` means new threads that are named after `poolName`.
  template <class NewChild>
  MultithreadEventExecutorGroup(int32_t nThreads, Ref<Executor> executor, std::string_view poolName, NewChild newChild)
      : MultithreadEventExecutorGroup() {  // From here on, the destructor cleans up if a child cannot be made.
    const Ref<Executor> threads = executor ? std::move(executor) : newDefaultExecutor(poolName);
    for (int32_t left = checkThreadCount(nThreads); left > 0; --left) children_.push_back(newChild(threads));
    finishConstruction();
  }

 private:
  MultithreadEventExecutorGroup();

  static Ref<Executor> newDefaultExecutor(std::string_view poolName);
  static int32_t checkThreadCount(int32_t nThreads);
  void finishConstruction();

  std::vector<Ref<SingleThreadEventExecutor>> children_;
};

}  // namespace netty
