// DefaultThreadFactory, which names its threads "POOL-1-1", "POOL-1-2" and so on, and blocks SIGPIPE on them.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/concurrent/thread_factory.h"

namespace netty {

class DefaultThreadFactory : public ThreadFactory {
 public:
  // Linux keeps 15 bytes of a thread's name, so a long pool name is cut to leave room for the numbers.
  explicit DefaultThreadFactory(std::string_view poolName);

  // What the task throws is logged.
  std::thread newThread(AnyRunnable task) override;

 private:
  const std::string poolName_;
  const uint32_t poolId_;
  std::atomic<uint32_t> lastThreadId_ = 0;
};

namespace internal {

// Makes this thread's writes to a closed socket fail with EPIPE, instead of ending the process. That is not enough on
// macOS, which sends the signal to the whole process unless the socket has SO_NOSIGPIPE.
void blockSigpipe();

}  // namespace internal
}  // namespace netty
