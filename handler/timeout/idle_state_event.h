// The user event that IdleStateHandler fires. Look for it with `event.as<IdleStateEvent>()`.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/util/formatting.h"

namespace netty {

enum class IdleState : uint8_t { kReaderIdle, kWriterIdle, kAllIdle };

class IdleStateEvent {
 public:
  constexpr IdleStateEvent(IdleState state, bool first) : state_(state), first_(first) {}

  IdleState state() const { return state_; }
  // False for the repeats while the channel stays idle.
  bool isFirst() const { return first_; }

  std::string toString() const {
    constexpr const char* kNames[] = {"READER_IDLE", "WRITER_IDLE", "ALL_IDLE"};
    return std::string("IdleStateEvent(") + kNames[static_cast<int>(state_)] + (first_ ? ", first)" : ")");
  }
  bool operator==(const IdleStateEvent&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const IdleStateEvent& event) {
    return H::combine(std::move(state), event.state_, event.first_);
  }

 private:
  IdleState state_;
  bool first_;
};

}  // namespace netty
