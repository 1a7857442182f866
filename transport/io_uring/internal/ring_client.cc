#include "netty_cpp/transport/io_uring/internal/ring_client.h"

#include "netty_cpp/transport/io_uring/internal/io_uring_event_loop.h"

namespace netty::internal {

bool RingClient::isRingLoop(EventLoop& loop) { return loop.is<IoUringEventLoop>(); }

void RingClient::join(EventLoop& loop) {
  auto* ringLoop = loop.as<IoUringEventLoop>();
  ringLoop->admit();
  loop_ = ringLoop;
  serveSoon();
}

void RingClient::leave() {
  if (loop_ == nullptr) return;
  endOperations(loop_->ring());
  std::exchange(loop_, nullptr)->dismiss(*this);
}

Ring* RingClient::ring() const { return loop_ != nullptr ? &loop_->ring() : nullptr; }

void RingClient::serveSoon() noexcept {
  if (loop_ != nullptr) loop_->serveSoon(*this);
}

}  // namespace netty::internal
