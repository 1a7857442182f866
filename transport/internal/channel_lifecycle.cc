#include "netty_cpp/transport/internal/channel_lifecycle.h"

#include <array>
#include <cstddef>
#include <optional>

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

constexpr size_t kStateCount = static_cast<size_t>(State::kEnded) + 1;
constexpr size_t kEventCount = static_cast<size_t>(Event::kToldInactive) + 1;

constexpr auto kNextState = [] {
  std::array<std::array<std::optional<State>, kEventCount>, kStateCount> table{};
  for (const auto& [from, event, to] : kTransitions) table[static_cast<size_t>(from)][static_cast<size_t>(event)] = to;
  return table;
}();

}  // namespace

bool ChannelLifecycle::advance(Event event) noexcept {
  State now = state();
  while (const std::optional<State> next = kNextState[static_cast<size_t>(now)][static_cast<size_t>(event)]) {
    // The events that change the state of a registered channel all happen on its loop, so they cannot race.
    if (isRegistered(now)) {
      state_.store(*next, std::memory_order_release);
      return true;
    }
    if (state_.compare_exchange_weak(now, *next)) return true;
  }
  return false;
}

}  // namespace netty::internal
