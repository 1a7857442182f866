// Defining a channel's destructor here puts its virtual tables in this file, and not in each file that names the
// channel.
#include "netty_cpp/transport/io_uring/io_uring_datagram_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_server_domain_socket_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_server_socket_channel.h"

namespace netty {

IoUringSocketChannel::~IoUringSocketChannel() = default;
IoUringServerSocketChannel::~IoUringServerSocketChannel() = default;
IoUringDatagramChannel::~IoUringDatagramChannel() = default;
IoUringDomainSocketChannel::~IoUringDomainSocketChannel() = default;
IoUringServerDomainSocketChannel::~IoUringServerDomainSocketChannel() = default;

}  // namespace netty
