#include "netty_cpp/transport/nio/nio_server_socket_channel.h"

#include "netty_cpp/transport/nio/nio_socket_channel.h"

namespace netty {

NioServerSocketChannel::NioServerSocketChannel() : AbstractNioServerChannel(internal::Socket::newTcpListener()) {}

Ref<Channel> NioServerSocketChannel::newChild(internal::AcceptedSocket accepted) {
  return make<NioSocketChannel>(*this, std::move(accepted));
}

}  // namespace netty
