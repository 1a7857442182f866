// MultithreadEventExecutorGroup, the base of groups with a fixed number of one-thread executors. Thread-safe.
//
// It is a facade that may live on the stack. The executors are counted, and stay valid, though shut down, after it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/concurrent/event_executor_group.h"
#include "netty_cpp/concurrent/executor.h"
#include "netty_cpp/concurrent/single_thread_event_executor.h"

namespace netty {

class MultithreadEventExecutorGroup : public virtual EventExecutorGroup {
 public:
  // Waits out a graceful shutdown already begun, or else shuts down with no quiet period. It joins every thread but the
  // one that it runs on, which ends after its current task.
  ~MultithreadEventExecutorGroup() override;

  // Twice the number of processors that this thread may run on.
  static int32_t defaultThreadCount();

  int32_t executorCount() const { return static_cast<int32_t>(children_.size()); }
  // For `for (const Ref<EventExecutor>& executor : group)`.
  auto begin() const { return chooser_->executors().begin(); }
  auto end() const { return chooser_->executors().end(); }
  Ref<EventExecutorChooser> chooser() override { return chooser_; }

  using EventExecutorGroup::shutdownGracefully;
  Future<void> shutdownGracefully(Duration quietPeriod, Duration timeout) override;
  // Its listeners run on the last thread as that ends, or later on the thread that adds them.
  Future<void> terminationFuture() override { return termination_; }
  // True when it is true of every executor.
  bool isShuttingDown() const override;
  bool isShutdown() const override;
  bool isTerminated() const override;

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

  EventExecutor& nextExecutor() override { return chooser_->next(); }

 private:
  MultithreadEventExecutorGroup();

  static Ref<Executor> newDefaultExecutor(std::string_view poolName);
  static int32_t checkThreadCount(int32_t nThreads);
  void finishConstruction();

  std::vector<Ref<SingleThreadEventExecutor>> children_;
  Ref<EventExecutorChooser> chooser_;
  Future<void> termination_;
};

}  // namespace netty
