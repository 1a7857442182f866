#include "netty_cpp/transport/internal/channel_future_state.h"

#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

constexpr InternalLogger kFutureLogger("netty.ChannelFuture");

}  // namespace

EventExecutor& ChannelFutureState::executor() const {
  if (executor_) return *executor_;
  if (EventExecutor* loop = channel_->unsafe().loopOrNull()) return *loop;
  return GlobalEventExecutor::instance();
}

void ChannelFutureState::onVoidFailure(const Throwable& cause) {
  if (channel_->isRegistered()) {
    channel_->pipeline().fireExceptionCaught(cause);
  } else {
    reportUnobserved(cause);
  }
}

void ChannelFutureState::reportUnobserved(const Throwable& cause) noexcept {
  // An operation on a channel without a loop has thrown to its caller, and dropped its promise on the way.
  if (cause.is<BrokenPromiseException>() && channel_->unsafe().loopOrNull() == nullptr) return;
  if (isConnectionEnd(cause) || !channel_->unsafe().markFirst(ChannelUnsafe::kLoggedUnobservedFailure)) return;
  kFutureLogger.warn("An operation on {} failed and nobody looked at its future (logged once per channel): {}",
                     *channel_, cause);
}

}  // namespace netty::internal
