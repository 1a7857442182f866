#include "netty_cpp/concurrent/default_thread_factory.h"

#include <pthread.h>

#include <csignal>

#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/system.h"

namespace netty {
namespace {

constexpr size_t kMaxNameLength = 15;
constinit std::atomic<uint32_t> lastPoolId = 0;

}  // namespace

DefaultThreadFactory::DefaultThreadFactory(std::string_view poolName) : poolName_(poolName), poolId_(++lastPoolId) {}

std::thread DefaultThreadFactory::newThread(AnyRunnable task) {
  const std::string numbers = fmt::format("-{}-{}", poolId_, ++lastThreadId_).substr(0, kMaxNameLength);
  std::string name = poolName_.substr(0, kMaxNameLength - numbers.size()) + numbers;
  return std::thread([name = std::move(name), task = std::move(task)]() mutable {
    internal::nameCurrentThread(name.c_str());
    internal::blockSigpipe();
    internal::safeExecute(std::move(task));
  });
}

void internal::blockSigpipe() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace netty
