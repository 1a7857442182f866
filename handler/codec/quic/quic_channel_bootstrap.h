// QuicChannelBootstrap makes a client's connections, over a datagram channel that has a client's codec.
//
//   Ref<QuicChannel> connection = QuicChannel::newBootstrap(udp).remoteAddress("example.com", 443).connect().get();
//
// It is a value that keeps the datagram channel valid. Once it is set up, any threads may call connect().
#pragma once

#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/quic/internal/quic_child_settings.h"
#include "netty_cpp/handler/codec/quic/quic_channel.h"

namespace netty {

// internal/quic_child_settings.h has the handlers, options and attributes of connections and streams.
class QuicChannelBootstrap : public internal::QuicChildSettingsApi<QuicChannelBootstrap> {
 public:
  explicit QuicChannelBootstrap(Ref<Channel> parent);

  // The server's certificate must have this host, unless the codec's sslEngineProvider() names another. By default it
  // is the address that the datagram channel is connected to.
  QuicChannelBootstrap& remoteAddress(SocketAddress remote) {
    remoteAddress_ = std::move(remote);
    return *this;
  }
  QuicChannelBootstrap& remoteAddress(std::string_view host, int32_t port) {
    return remoteAddress(InetSocketAddress(host, port));
  }
  // Null restores DefaultAddressResolver.
  QuicChannelBootstrap& resolver(Ref<AddressResolver> resolver) {
    resolver_ = std::move(resolver);
    return *this;
  }

  // Succeeds with the handshake. A name is looked up off the loop, and each of its addresses is tried in turn.
  // Cancelling the future closes the channel.
  Future<Ref<QuicChannel>> connect() const;

 private:
  Ref<Channel> parent_;
  SocketAddress remoteAddress_;
  Ref<AddressResolver> resolver_;
};

}  // namespace netty
