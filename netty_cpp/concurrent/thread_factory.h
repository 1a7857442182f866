// ThreadFactory, the place to name, pin or prioritise a group's threads. Counted, and thread-safe.
#pragma once

#include <thread>

#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class ThreadFactory : public virtual ReferenceCounted {
 public:
  // Gives a thread that is already running the task, or throws. The caller joins or detaches it.
  virtual std::thread newThread(AnyRunnable task) = 0;
};

}  // namespace netty
