// AbstractNioMessageChannel, a datagram socket on a NioEventLoop. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/nio/internal/on_selector.h"
#include "netty_cpp/transport/socket/internal/datagram_core.h"

namespace netty {

class AbstractNioMessageChannel : public internal::OnSelector<internal::DatagramCore> {
 protected:
  using OnSelector::OnSelector;
};

}  // namespace netty
