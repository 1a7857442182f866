// RingClient, a channel as an IoUringEventLoop sees it, and OnRing, which makes a socket core one. For the loop's
// thread.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/io_uring/internal/ring.h"

namespace netty::internal {

class IoUringEventLoop;

class RingClient : public Operation::Owner {
 public:
  // Tells the core what has been recorded, and starts or stops operations to match what the core then waits for.
  virtual void serve() = 0;
  virtual Channel& channel() = 0;
  // Its place in the loop's list of clients to serve, or -1.
  int32_t& placeInReady() { return placeInReady_; }

 protected:
  ~RingClient() = default;

  static bool isRingLoop(EventLoop& loop);
  void join(EventLoop& loop);
  void leave();
  // Null unless the channel is registered and open.
  IoUringEventLoop* loop() const { return loop_; }
  Ring* ring() const;
  // Has serve() called on the loop's next turn.
  void serveSoon() noexcept;

  // Takes every operation off the ring, since the channel is leaving it.
  virtual void endOperations(Ring& ring) = 0;

 private:
  IoUringEventLoop* loop_ = nullptr;
  int32_t placeInReady_ = -1;
};

// RingClient comes first, so that the loop's list points to the start of a channel, which the loop prefetches.
template <class Base>
class OnRing : protected RingClient, public Base {
 protected:
  using Base::Base;

  void doRegister() override { join(this->eventLoop()); }

 private:
  Channel& channel() final { return *this; }
  bool isCompatible(EventLoop& loop) const final { return isRingLoop(loop); }
  void doDeregister() final { leave(); }
  void interestsChanged() final { serveSoon(); }
};

}  // namespace netty::internal
