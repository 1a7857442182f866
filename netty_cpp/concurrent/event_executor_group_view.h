// EventExecutorGroupView acts on a group's executors, and does nothing to them when it is destroyed. Thread-safe, and
// valid even after the group itself is gone.
//
//   ctx.executor().parent().shutdownGracefully();
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/concurrent/event_executor_group.h"

namespace netty {

class EventExecutorGroupView : public virtual EventExecutorGroup {
 public:
  explicit EventExecutorGroupView(Ref<EventExecutorChooser> chooser) : chooser_(std::move(chooser)) {}

  int32_t executorCount() const { return static_cast<int32_t>(chooser_->executors().size()); }
  // For `for (const Ref<EventExecutor>& executor : group)`.
  auto begin() const { return chooser_->executors().begin(); }
  auto end() const { return chooser_->executors().end(); }
  Ref<EventExecutorChooser> chooser() override { return chooser_; }

  using EventExecutorGroup::shutdownGracefully;
  Future<void> shutdownGracefully(Duration quietPeriod, Duration timeout) override;
  // The future's listeners run on the last executor's thread as it ends, or later on the thread that adds them.
  Future<void> terminationFuture() override { return chooser_->terminationFuture(); }
  // True when it is true of every executor.
  bool isShuttingDown() const override;
  bool isShutdown() const override;
  bool isTerminated() const override;

 protected:
  EventExecutor& nextExecutor() override { return chooser_->next(); }
  // For the constructor of a group that makes its executors after this base, which it gave a null chooser.
  void setChooser(Ref<EventExecutorChooser> chooser) { chooser_ = std::move(chooser); }

 private:
  Ref<EventExecutorChooser> chooser_;
};

}  // namespace netty
