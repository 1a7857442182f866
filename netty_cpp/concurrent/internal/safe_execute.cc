#include "netty_cpp/concurrent/internal/safe_execute.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

void safeExecute(AnyRunnable&& task) noexcept {
  try {
    AnyRunnable(std::move(task))();
  } catch (...) {
    InternalLogger("netty.EventExecutor").warn("A task threw {}", Throwable::current());
  }
}

void checkTask(const AnyRunnable& task) {
  if (!task) throw NullPointerException("the task is null: default-made or moved from");
}

}  // namespace netty::internal
