#include "netty_cpp/transport/epoll/epoll_server_domain_socket_channel.h"

#include <unistd.h>

namespace netty {

EpollServerDomainSocketChannel::EpollServerDomainSocketChannel()
    : AbstractNioServerChannel(internal::Socket::open(AF_UNIX, SOCK_STREAM)) {}

Ref<Channel> EpollServerDomainSocketChannel::newChild(internal::AcceptedSocket accepted) {
  return make<EpollDomainSocketChannel>(*this, std::move(accepted));
}

void EpollServerDomainSocketChannel::doClose() {
  const std::optional<DomainSocketAddress> bound = localAddress().as<DomainSocketAddress>();
  if (isOpen() && bound && !bound->isAbstract()) ::unlink(bound->path().c_str());
  AbstractNioServerChannel::doClose();
}

}  // namespace netty
