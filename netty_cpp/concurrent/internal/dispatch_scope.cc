#include "netty_cpp/concurrent/internal/dispatch_scope.h"

namespace netty::internal {

constinit thread_local int32_t DispatchScope::depth_ = 0;
constinit thread_local TaskList DispatchScope::deferred_;

void DispatchScope::defer(AnyRunnable task) noexcept {
  const DispatchScope scope;
  deferred_.push(std::move(task));
}

}  // namespace netty::internal
