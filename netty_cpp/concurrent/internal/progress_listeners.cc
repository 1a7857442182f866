#include "netty_cpp/concurrent/internal/progress_listeners.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

void refuseProgress(bool isDone, int64_t progress, int64_t total) {
  if (isDone) throw IllegalStateException("the promise is complete already");
  throw IllegalArgumentException(fmt::format("a progress of {} is not from 0 to the total, {}", progress, total));
}

}  // namespace netty::internal
