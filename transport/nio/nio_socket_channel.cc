#include "netty_cpp/transport/nio/nio_socket_channel.h"

namespace netty {

NioSocketChannel::NioSocketChannel() : AbstractNioByteChannel(nullptr, internal::Socket::newTcp()) {}

NioSocketChannel::NioSocketChannel(Channel& parent, internal::AcceptedSocket accepted)
    : AbstractNioByteChannel(parent, std::move(accepted.socket)) {
  activate(socket().localAddressUnder(accepted.listener), std::move(accepted.peer));
}

}  // namespace netty
