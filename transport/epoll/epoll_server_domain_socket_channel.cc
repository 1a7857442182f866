#include "netty_cpp/transport/epoll/epoll_server_domain_socket_channel.h"

namespace netty {

EpollServerDomainSocketChannel::EpollServerDomainSocketChannel()
    : AbstractNioServerChannel(internal::Socket::open(AF_UNIX, SOCK_STREAM)) {}

Ref<Channel> EpollServerDomainSocketChannel::newChild(internal::AcceptedSocket accepted) {
  return make<EpollDomainSocketChannel>(*this, std::move(accepted));
}

void EpollServerDomainSocketChannel::doBind(const SocketAddress& localAddress) {
  internal::SocketFile::removeIfAbandoned(localAddress);
  AbstractNioServerChannel::doBind(localAddress);
  file_.adopt(localAddress);
}

void EpollServerDomainSocketChannel::doClose() {
  file_.remove();
  AbstractNioServerChannel::doClose();
}

}  // namespace netty
