#include "netty_cpp/transport/bootstrap/internal/connection_limit.h"

#include <utility>

namespace netty::internal {

ConnectionLimit::Place ConnectionLimit::take(ChannelHandlerContext& acceptor) {
  const MutexLock lock(mutex_);
  if (open_ + 1 >= max_ && !pause_) pause_ = acceptor.pauseReading();
  ++open_;
  return Place(Ref(*this).detach());
}

void ConnectionLimit::giveBack() noexcept {
  ReadPause ended;  // The pause ends after the lock has been released.
  const MutexLock lock(mutex_);
  if (--open_ < max_) ended = std::move(pause_);
}

}  // namespace netty::internal
