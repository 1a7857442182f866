// NioEventLoop, the readiness reactor. Each turn it selects, serves the keys that are ready, and runs tasks.
//
// Counted and thread-safe. Its thread starts with the first task.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "netty_cpp/transport/nio/internal/selection_keys.h"
#include "netty_cpp/transport/nio/selection_key.h"
#include "netty_cpp/transport/nio/selector.h"
#include "netty_cpp/transport/single_thread_event_loop.h"

namespace netty {

class NioEventLoop : public SingleThreadEventLoop {
 public:
  // Null arguments mean a new thread and the system's selector. Throws ChannelException if none can be opened.
  explicit NioEventLoop(Ref<Executor> executor = nullptr, Ref<SelectorProvider> provider = nullptr);
  ~NioEventLoop() override;

  using EventLoop::registerChannel;
  // Has `task` called whenever `fd` is ready for one of `interestOps`. The future fails if the selector refuses the
  // descriptor, or the loop has shut down; the task is then never called.
  Future<Ref<SelectionKey>> registerChannel(int fd, int32_t interestOps, Ref<NioTask> task);

  // The share of a busy turn that goes to I/O, from 1 to 100; 50 by default. At 100, every turn runs all the tasks.
  int32_t getIoRatio() const { return ioRatio_; }
  void setIoRatio(int32_t ioRatio);

  // Moves every key to a new selector, in a task.
  void rebuildSelector();
  // How many times in a row select() may return early with nothing to do before that happens by itself. 512 by
  // default; 0 means never.
  void setSelectorAutoRebuildThreshold(int32_t threshold);

  // For this library's own use.
  internal::SelectionKeys& keys() { return keys_; }

 protected:
  void run() override;
  void cleanup() override;
  void wakeup(bool inEventLoop) override;

 private:
  void runOneTurn();
  std::span<const Selector::Event> select();
  Selector::Selection selectBlocking();
  void recoverFromFailedSelect(const Throwable& cause);
  void rebuildNow();

  internal::SelectionKeys keys_;
  // True from just before a blocking select until one thread has undertaken to end that select.
  std::atomic<bool> sleeping_ = false;
  std::atomic<int32_t> ioRatio_ = 50;
  std::atomic<int32_t> rebuildThreshold_ = 512;

  int32_t prematureReturns_ = 0;
  bool lastSelectFailed_ = false;
};

}  // namespace netty
