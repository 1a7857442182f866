// Bootstrap makes client channels. See AbstractBootstrap for ownership and threads.
//
//   Bootstrap b;
//   b.group(group).channel<NioSocketChannel>().handler([](SocketChannel& ch) { ch.pipeline().addLast(make<Mine>()); });
//   Ref<Channel> channel = b.connect("example.com", 80).sync().channel();
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

namespace netty {

class Bootstrap final : public AbstractBootstrap<Bootstrap, Channel> {
 public:
  // Never blocks: a name is looked up on another thread, and each of its addresses is tried in turn. The channel is
  // closed if connecting fails, times out (ChannelOption::kConnectTimeoutMillis) or is cancelled.
  ChannelFuture connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) const;
  ChannelFuture connect(const SocketAddress& remoteAddress) const { return connect(remoteAddress, localAddress_); }
  ChannelFuture connect(std::string_view host, int32_t port) const { return connect(InetSocketAddress(host, port)); }
  ChannelFuture connect(const InetAddress& host, int32_t port) const { return connect(InetSocketAddress(host, port)); }
  // To the address given to remoteAddress().
  ChannelFuture connect() const;

  Bootstrap& remoteAddress(SocketAddress address);
  Bootstrap& remoteAddress(std::string_view host, int32_t port) { return remoteAddress(InetSocketAddress(host, port)); }

  // Null restores DefaultAddressResolver.
  Bootstrap& resolver(Ref<AddressResolver> resolver);
  // Passes host names to the pipeline as they are, for a handler that connects through a proxy.
  Bootstrap& disableResolver();

  using AbstractBootstrap::clone;
  // A copy with another group, often the loop of a channel that the new one will work with.
  Bootstrap clone(EventLoopGroup& group) const;

  BootstrapConfig config() const;
  std::string toString() const;

 private:
  void checkComplete() const override;
  void init(Channel& channel) const override;

  SocketAddress remoteAddress_;
};

}  // namespace netty
