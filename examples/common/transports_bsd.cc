#if defined(__APPLE__) || defined(__FreeBSD__)

#include "netty_cpp/examples/common/transport_kinds.h"
#include "netty_cpp/transport/kqueue/kqueue_datagram_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_event_loop_group.h"
#include "netty_cpp/transport/kqueue/kqueue_server_socket_channel.h"

namespace example {

using namespace netty;

std::vector<TransportKind> systemTransports() {
  return {
      TransportKind::of<KQueueEventLoopGroup, KQueueServerSocketChannel, KQueueSocketChannel, KQueueDatagramChannel>(
          "kqueue")};
}

}  // namespace example

#endif
