// AbstractNioByteChannel, a stream socket on a NioEventLoop. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/nio/internal/on_selector.h"
#include "netty_cpp/transport/socket/internal/stream_core.h"

namespace netty {

class AbstractNioByteChannel : public internal::OnSelector<internal::StreamCore> {
 protected:
  using OnSelector::OnSelector;
};

}  // namespace netty
