// Http2Life, the state of one HTTP/2 session. A session only ever moves down this list, and may skip any state:
//
//   State        Takes new   Reads, and     Asks nghttp2   Is entered when
//                streams     takes writes   for output
//   kOpen        yes         yes            yes
//   kDraining    yes         yes            yes            a server drains, and warns of it with a GOAWAY and a PING
//   kGoingAway   no          yes            yes            that PING is answered; or the application has written a
//                                                          GOAWAY, closes, or drains a client
//   kFailed      no          no             yes            the connection has had an error, or the transport has gone
//   kUnusable    no          no             no             nghttp2 has had a fatal error, and may only be deleted
#pragma once

#include <algorithm>
#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class Http2Life {
 public:
  enum class State : uint8_t { kOpen, kDraining, kGoingAway, kFailed, kUnusable };

  static constexpr int64_t kDrainPing = 0x647261696e696e67;  // It spells "draining".

  // This is the only transition. It returns false, and changes nothing, if the session has already come that far.
  bool advanceTo(State next) {
    if (next <= state_) return false;
    state_ = next;
    return true;
  }

  bool isDraining() const { return state_ == State::kDraining; }
  // Whether the session is draining or further on.
  bool hasStartedDrain() const { return state_ >= State::kDraining; }
  bool hasFailed() const { return state_ >= State::kFailed; }
  bool isUnusable() const { return state_ == State::kUnusable; }

  // Decides on a stream that the peer has opened.
  bool accept(int32_t streamId) {
    if (state_ > State::kDraining) return false;
    lastAccepted_ = streamId;
    return true;
  }
  // The stream that a GOAWAY names.
  int32_t lastAccepted() const { return lastAccepted_; }
  void refuseAbove(int32_t streamId) { lastAccepted_ = std::min(lastAccepted_, streamId); }

 private:
  State state_ = State::kOpen;
  int32_t lastAccepted_ = 0;
};

}  // namespace netty::internal
