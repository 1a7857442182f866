// Defining a channel's destructor here puts its virtual tables in this file, and not in each file that names the
// channel.
#include "netty_cpp/transport/kqueue/kqueue_datagram_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_server_domain_socket_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_server_socket_channel.h"

namespace netty {

KQueueSocketChannel::~KQueueSocketChannel() = default;
KQueueServerSocketChannel::~KQueueServerSocketChannel() = default;
KQueueDatagramChannel::~KQueueDatagramChannel() = default;
KQueueDomainSocketChannel::~KQueueDomainSocketChannel() = default;
KQueueServerDomainSocketChannel::~KQueueServerDomainSocketChannel() = default;

}  // namespace netty
