#include "netty_cpp/transport/internal/channel_lifecycle.h"

#include <algorithm>

namespace netty::internal {
namespace {

using State = ChannelLifecycle::State;
using Event = ChannelLifecycle::Event;

struct Transition {
  State from;
  Event event;
  State to;
};

constexpr Transition kTransitions[] = {
    // The life of most channels.
    {State::kUnregistered, Event::kLoopChosen, State::kRegistering},
    {State::kRegistering, Event::kJoinedLoop, State::kRegistered},
    {State::kRegistered, Event::kClosedWhileActive, State::kOwesInactiveAndUnregistered},
    {State::kOwesInactiveAndUnregistered, Event::kToldInactive, State::kOwesUnregistered},
    {State::kOwesUnregistered, Event::kLeftLoop, State::kEnded},

    // A channel that closes before it has been bound or connected.
    {State::kRegistered, Event::kClosedWhileInactive, State::kOwesUnregistered},

    // A channel that leaves its loop, or whose registration is cancelled, can register again.
    {State::kRegistered, Event::kLeftLoop, State::kUnregistered},
    {State::kRegistering, Event::kRegistrationGivenUp, State::kUnregistered},

    // A channel that closes while no loop serves it.
    {State::kUnregistered, Event::kClosedWhileActive, State::kOwesInactive},
    {State::kUnregistered, Event::kClosedWhileInactive, State::kEnded},
    {State::kRegistering, Event::kClosedWhileActive, State::kOwesInactive},
    {State::kRegistering, Event::kClosedWhileInactive, State::kEnded},
    {State::kOwesInactive, Event::kToldInactive, State::kEnded},

    // Any thread may close a channel that has never had a loop, so it first rules a registration out.
    {State::kUnregistered, Event::kCondemned, State::kCondemned},
    {State::kCondemned, Event::kClosedWhileInactive, State::kEnded},

    // A transport may close its channel inside doRegister(), and the loop takes the channel all the same.
    {State::kOwesInactive, Event::kJoinedLoop, State::kOwesInactiveAndUnregistered},
    {State::kEnded, Event::kJoinedLoop, State::kOwesUnregistered},
};

}  // namespace

bool ChannelLifecycle::advance(Event event) noexcept {
  State now = state();
  while (true) {
    const Transition* const found = std::ranges::find_if(
        kTransitions, [&](const Transition& each) { return each.from == now && each.event == event; });
    if (found == std::end(kTransitions)) return false;
    if (state_.compare_exchange_weak(now, found->to)) return true;
  }
}

}  // namespace netty::internal
