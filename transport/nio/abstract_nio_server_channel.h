// AbstractNioServerChannel, a listening socket on a NioEventLoop. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/nio/internal/on_selector.h"
#include "netty_cpp/transport/socket/internal/listener_core.h"

namespace netty {

class AbstractNioServerChannel : public internal::OnSelector<internal::ListenerCore> {
 protected:
  using OnSelector::OnSelector;
};

}  // namespace netty
