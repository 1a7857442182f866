#include "netty_cpp/transport/nio/nio_socket_channel.h"

namespace netty {

NioSocketChannel::NioSocketChannel() : AbstractNioByteChannel(internal::Socket::newTcp()) {}

NioSocketChannel::NioSocketChannel(Channel& parent, internal::AcceptedSocket accepted)
    : AbstractNioByteChannel(parent, std::move(accepted)) {}

}  // namespace netty
