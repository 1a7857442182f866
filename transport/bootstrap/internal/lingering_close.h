// Linux answers input for a closed socket with a reset, and drops what it had still to send. So a handler turns a close
// into shutting the output down, and discards input until the peer has finished or gone quiet.
#pragma once

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

// Adds that handler, unless the channel cannot be half closed, has no more input, or has one already. Call these on the
// channel's loop. The second also closes the channel forcibly once `timeout` has passed.
void lingerAtClose(Channel& channel);
void lingerAtClose(Channel& channel, Duration timeout);

}  // namespace netty::internal
