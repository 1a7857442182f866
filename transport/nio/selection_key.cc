#include "netty_cpp/transport/nio/selection_key.h"

#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

constexpr int32_t kInputOps = SelectionKey::kOpRead | SelectionKey::kOpAccept;
constexpr int32_t kOutputOps = SelectionKey::kOpWrite | SelectionKey::kOpConnect;

}  // namespace

SelectionKey::SelectionKey(NioEventLoop& loop, int fd, int32_t interestOps)
    : fd_(fd), loop_(loop), interestOps_(checkOps(interestOps)) {}

SelectionKey::~SelectionKey() = default;

uint8_t SelectionKey::checkOps(int32_t ops) {
  if ((ops & ~(kInputOps | kOutputOps)) == 0) return static_cast<uint8_t>(ops);
  throw IllegalArgumentException(std::to_string(ops) + " is not a set of SelectionKey's operations");
}

uint8_t SelectionKey::flagsOf(int32_t ops) {
  return ((ops & kInputOps) != 0 ? Selector::kReadable : 0) | ((ops & kOutputOps) != 0 ? Selector::kWritable : 0);
}

[[gnu::hot]] uint8_t SelectionKey::opsOf(uint8_t flags) {
  return ((flags & Selector::kReadable) != 0 ? kInputOps : 0) | ((flags & Selector::kWritable) != 0 ? kOutputOps : 0);
}

void SelectionKey::cancel() {
  if (loop_->inEventLoop()) return loop_->cancel(*this, {});
  loop_->executeCleanup([self = Ref(*this)] { self->loop_->cancel(*self, {}); });
}

void SelectionKey::interestOps(int32_t ops) {
  interestOps_.store(checkOps(ops), std::memory_order_relaxed);
  if (loop_->inEventLoop()) return loop_->noteChange(*this);
  loop_->executeCleanup([self = Ref(*this)] { self->loop_->noteChange(*self); });
}

}  // namespace netty
