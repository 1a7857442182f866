// ChannelLifecycle, where a channel is on its way from being made to having told its handlers that it has ended. The
// table in channel_lifecycle.cc has every transition. Any thread may use it.
//
//   kUnregistered <--> kRegistering --> kRegistered --> kOwesInactiveAndUnregistered --> kOwesUnregistered --> kEnded
//         ^                                  |
//         +----------------------------------+
//
// That is the usual way. Whether an open channel is bound or connected is for its transport to know.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class ChannelLifecycle {
 public:
  // The order makes the two tests below comparisons.
  enum class State : uint8_t {
    kUnregistered,  // The channel is new, or between two loops.
    kRegistering,   // A loop has been chosen, and has yet to take the channel.
    kCondemned,     // The channel has never had a loop, and some thread is about to close it.
    kRegistered,
    // From here on the channel is closed. The names say which events its handlers have yet to get.
    kOwesInactiveAndUnregistered,
    kOwesUnregistered,
    kOwesInactive,
    kEnded,
  };

  enum class Event : uint8_t {
    kLoopChosen,
    kRegistrationGivenUp,
    kJoinedLoop,
    kLeftLoop,
    kCondemned,
    kClosedWhileActive,
    kClosedWhileInactive,
    kToldInactive,
  };

  // Makes the event's transition. Returns false, and changes nothing, if the present state has none. So of several
  // threads that race to register or to close a channel, one wins.
  bool advance(Event event) noexcept;

  bool isRegistered() const noexcept { return isRegistered(state()); }
  bool isClosing() const noexcept {
    return state_.load(std::memory_order_acquire) >= State::kOwesInactiveAndUnregistered;
  }
  State state() const noexcept { return state_.load(std::memory_order_acquire); }

 private:
  static bool isRegistered(State state) { return state >= State::kRegistered && state <= State::kOwesUnregistered; }

  std::atomic<State> state_ = State::kUnregistered;
};

}  // namespace netty::internal
