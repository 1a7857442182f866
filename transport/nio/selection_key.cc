#include "netty_cpp/transport/nio/selection_key.h"

#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

SelectionKey::SelectionKey(NioEventLoop& loop, int fd, int32_t interestOps)
    : fd_(fd), loop_(loop), interestOps_(checkOps(interestOps)) {}

SelectionKey::~SelectionKey() = default;

uint8_t SelectionKey::checkOps(int32_t ops) {
  if ((ops & ~(kOpRead | kOpWrite | kOpConnect | kOpAccept)) == 0) return static_cast<uint8_t>(ops);
  throw IllegalArgumentException(std::to_string(ops) + " is not a set of SelectionKey's operations");
}

void SelectionKey::cancel() {
  if (loop_->inEventLoop()) return loop_->keys().cancel(*this, {});
  loop_->executeCleanup([self = Ref(*this)] { self->loop_->keys().cancel(*self, {}); });
}

void SelectionKey::interestOps(int32_t ops) {
  interestOps_.store(checkOps(ops), std::memory_order_relaxed);
  if (loop_->inEventLoop()) return loop_->keys().noteChange(*this);
  loop_->executeCleanup([self = Ref(*this)] { self->loop_->keys().noteChange(*self); });
}

}  // namespace netty
