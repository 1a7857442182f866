// PolledOnRing puts a socket core on an IoUringEventLoop that only waits for it. The core makes its own system calls.
//
// That suits the sockets for which the kernel must not read ahead. A connection that is not accepted yet stays in the
// backlog, a datagram keeps its place in the socket's bounded queue, and a domain socket's next byte may carry a
// descriptor.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/io_uring/internal/readiness_poll.h"
#include "netty_cpp/transport/io_uring/internal/ring_client.h"
#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {

template <class Base>
class PolledOnRing : public OnRing<Base> {
 protected:
  using OnRing<Base>::OnRing;

 private:
  void record(Operation&, int32_t result, ByteBuf*) noexcept final {
    poll_.record(result);
    this->serveSoon();
  }

  void serve() final {
    const auto [ready, hasError] = poll_.take(this->interests());
    if (ready != 0 || hasError) this->serveReady(ready, hasError);
    if (this->ring() != nullptr && (this->isActive() || this->waitsFor(kConnection))) {
      poll_.waitFor(*this->ring(), this->socket().fd(), this->interests());
    }
  }

  void endOperations(Ring& ring) final { poll_.end(ring); }

  ReadinessPoll poll_{*this};
};

}  // namespace netty::internal
