#include "netty_cpp/transport/coroutine/task.h"

namespace netty::internal {

void TaskPromiseBase::destroyUnstarted(std::coroutine_handle<> frame) noexcept {
  // Frames this deep in a nest of destructors are put on a list, which the outermost call empties.
  constexpr int32_t kMaxDepth = 32;
  static constinit thread_local int32_t depth = 0;
  static constinit thread_local TaskPromiseBase* postponed = nullptr;
  if (depth >= kMaxDepth) {
    awaiter = frame;  // Nothing awaits this task, so the field is free.
    nextToDestroy_ = std::exchange(postponed, this);
    return;
  }
  ++depth;
  frame.destroy();
  while (depth == 1 && postponed != nullptr) std::exchange(postponed, postponed->nextToDestroy_)->awaiter.destroy();
  --depth;
}

}  // namespace netty::internal
