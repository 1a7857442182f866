// The base of a user event with which a handler says that its peer has finished sending. A handler that holds messages
// back keeps such an event behind them. Internal.
#pragma once

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class EndOfInputEvent {
 public:
  EndOfInputEvent() = default;
  EndOfInputEvent(const EndOfInputEvent&) = default;
  virtual ~EndOfInputEvent() = default;
};

}  // namespace netty::internal
