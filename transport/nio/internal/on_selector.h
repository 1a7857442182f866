// OnSelector puts a socket core on a NioEventLoop: what the core waits for becomes the interest of its key.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/nio/abstract_nio_channel.h"
#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {

// The two sets of flags are the same, so nothing has to be translated.
static_assert(kInput == SelectionKey::kOpRead && kRoom == SelectionKey::kOpWrite &&
              kConnection == SelectionKey::kOpConnect);

// AbstractNioChannel comes first, so that a key points to the start of its channel, which the loop prefetches.
template <class Base>
class OnSelector : public AbstractNioChannel, public Base {
 protected:
  using Base::Base;

 private:
  bool isCompatible(EventLoop& loop) const final { return isNioLoop(loop); }
  // What the core was waiting for on its previous loop, or began to wait for between the two, still stands.
  void doRegister() final {
    const bool willRead = this->isActive() && isAutoReading();
    addKey(this->socket().fd(), this->interests(), this->interests() | (willRead ? kInput : 0));
  }
  void doDeregister() final { cancelKey(); }
  void interestsChanged() final { setInterestOps(this->interests()); }
  void keyReady(uint8_t readyOps, bool hasError) final { this->serveReady(readyOps, hasError); }
};

}  // namespace netty::internal
