#include "netty_cpp/transport/bootstrap/bootstrap.h"

#include "netty_cpp/transport/bootstrap/internal/connect_attempts.h"
#include "netty_cpp/transport/resolver/default_address_resolver.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

ChannelFuture Bootstrap::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) const {
  return start(remoteAddress,
               [localAddress](const ChannelPromise& promise, const std::vector<SocketAddress>& addresses) {
                 internal::connectToFirstOf(addresses, localAddress, promise);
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

void Bootstrap::checkComplete() const {
  BootstrapBase::checkComplete();
  if (!handler_) throw IllegalStateException("the bootstrap has no handler: call handler()");
}

void Bootstrap::init(Channel& channel) const { channel.pipeline().addLast(handler_); }

BootstrapConfig Bootstrap::config() const {
  if (!resolves_) return {commonConfig(), remoteAddress_, nullptr};
  return {commonConfig(), remoteAddress_,
          resolver_ ? resolver_ : Ref<AddressResolver>(DefaultAddressResolver::instance())};
}

std::string Bootstrap::toString() const {
  std::vector<std::string> own;
  if (remoteAddress_) own.push_back("remoteAddress: " + remoteAddress_.toString());
  return describe("Bootstrap", std::move(own));
}

}  // namespace netty
