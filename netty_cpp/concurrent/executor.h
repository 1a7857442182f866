// Executor, the source of the threads that event executors run on. Counted, and thread-safe.
#pragma once

#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class Executor : public virtual ReferenceCounted {
 public:
  // Runs the task on another thread, or throws. An event executor's task keeps that thread until it terminates.
  virtual void execute(AnyRunnable task) = 0;
};

}  // namespace netty
