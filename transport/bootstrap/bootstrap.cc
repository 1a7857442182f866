#include "netty_cpp/transport/bootstrap/bootstrap.h"

#include "netty_cpp/util/exceptions.h"

namespace netty {

ChannelFuture Bootstrap::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) const {
  return start(remoteAddress,
               [localAddress](const ChannelPromise& promise, const std::vector<SocketAddress>& addresses) {
                 if (addresses.size() > 1) promise.channel().unsafe().setConnectCandidates(addresses);
                 promise.channel().connect(addresses.front(), localAddress, promise);
               });
}

ChannelFuture Bootstrap::connect() const {
  if (!remoteAddress_) throw IllegalStateException("the bootstrap has no address to connect to: call remoteAddress()");
  return connect(remoteAddress_);
}

Bootstrap& Bootstrap::remoteAddress(SocketAddress address) {
  remoteAddress_ = std::move(address);
  return *this;
}

Bootstrap& Bootstrap::resolver(Ref<AddressResolver> resolver) {
  resolver_ = std::move(resolver);
  resolves_ = true;
  return *this;
}

Bootstrap& Bootstrap::disableResolver() {
  resolves_ = false;
  return *this;
}

Bootstrap Bootstrap::clone(EventLoopGroup& group) const {
  Bootstrap copy = *this;
  copy.group_ = group.chooser();
  return copy;
}

void Bootstrap::validate() const {
  BootstrapBase::validate();
  if (!handler_) throw IllegalStateException("the bootstrap has no handler: call handler()");
}

void Bootstrap::init(Channel& channel) const { channel.pipeline().addLast(handler_); }

}  // namespace netty
