// The base of a user event with which a handler says that its peer has finished sending. A handler that holds messages
// back keeps such an event behind them. Internal.
#pragma once

#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/message.h"

namespace netty::internal {

class EndOfInputEvent {
 public:
  EndOfInputEvent() = default;
  EndOfInputEvent(const EndOfInputEvent&) = default;
  virtual ~EndOfInputEvent() = default;
};

// Whether a user event tells of the end of input, be it the transport's or a handler's.
inline bool endsInput(const Message& event) {
  return event.is<ChannelInputShutdownEvent>() || event.is<ChannelInputShutdownReadComplete>() ||
         event.is<EndOfInputEvent>();
}

}  // namespace netty::internal
