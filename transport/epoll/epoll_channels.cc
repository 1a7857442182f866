// Defining a channel's destructor here puts its virtual tables in this file, and not in each file that names the
// channel.
#include "netty_cpp/transport/epoll/epoll_datagram_channel.h"
#include "netty_cpp/transport/epoll/epoll_server_domain_socket_channel.h"
#include "netty_cpp/transport/epoll/epoll_server_socket_channel.h"

namespace netty {

EpollSocketChannel::~EpollSocketChannel() = default;
EpollServerSocketChannel::~EpollServerSocketChannel() = default;
EpollDatagramChannel::~EpollDatagramChannel() = default;
EpollDomainSocketChannel::~EpollDomainSocketChannel() = default;
EpollServerDomainSocketChannel::~EpollServerDomainSocketChannel() = default;

}  // namespace netty
