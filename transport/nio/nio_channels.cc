// Defining a channel's destructor here puts its virtual tables in this file, and not in each file that names the
// channel.
#include "netty_cpp/transport/nio/nio_datagram_channel.h"
#include "netty_cpp/transport/nio/nio_server_domain_socket_channel.h"
#include "netty_cpp/transport/nio/nio_server_socket_channel.h"

namespace netty {

NioSocketChannel::~NioSocketChannel() = default;
NioServerSocketChannel::~NioServerSocketChannel() = default;
NioDatagramChannel::~NioDatagramChannel() = default;
NioDomainSocketChannel::~NioDomainSocketChannel() = default;
NioServerDomainSocketChannel::~NioServerDomainSocketChannel() = default;

}  // namespace netty
