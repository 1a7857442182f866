// The user events of a connection that is closed in one direction, or is asked to finish. Test for them with
// `event.is<T>()`.
#pragma once

#include "netty_cpp/util/requirements.h"

namespace netty {

// The peer has sent its last byte. Fired only with ChannelOption::kAllowHalfClosure; otherwise the channel closes
// once its flushed writes are sent.
struct ChannelInputShutdownEvent {};

// The input is shut down, and no further channelRead() will come.
struct ChannelInputShutdownReadComplete {};

// shutdownOutput() was called, or a write failed while ChannelOption::kAutoClose was off.
struct ChannelOutputShutdownEvent {};

// From Channel::drain(): finish what is under way, take on nothing new, and close. Pass it on.
struct ChannelDrainEvent {};

}  // namespace netty
