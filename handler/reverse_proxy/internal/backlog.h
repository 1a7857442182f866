// Backlog, what has been written to a channel and has not reached its peer, at each place where it can wait. Two
// samples tell whether the peer is taking its data. A sample costs a system call.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

struct Backlog {
  // For the channel's loop. The channel is a connection or an HTTP/2 stream.
  static Backlog of(Channel& channel);

  bool isEmpty() const { return ofStream == 0 && ofConnection == 0 && ofKernel == 0; }
  bool hasMovedSince(const Backlog& earlier) const;

  int64_t ofStream = 0;
  int64_t ofConnection = 0;
  int64_t ofKernel = 0;
};

}  // namespace netty::internal
