// The bootstraps of connections and of streams.
#include "netty_cpp/handler/codec/quic/internal/quic_connection_channel.h"
#include "netty_cpp/handler/codec/quic/quic_channel_bootstrap.h"
#include "netty_cpp/transport/bootstrap/bootstrap.h"
#include "netty_cpp/transport/bootstrap/internal/child_channels.h"

namespace netty {

QuicChannelBootstrap QuicChannel::newBootstrap(Ref<Channel> parent) { return QuicChannelBootstrap(std::move(parent)); }

QuicChannelBootstrap::QuicChannelBootstrap(Ref<Channel> parent) : parent_(std::move(parent)) {
  if (!parent_) throw NullPointerException("a QUIC connection needs a datagram channel");
}

Future<Ref<QuicChannel>> QuicChannelBootstrap::connect() const {
  const SocketAddress remote = remoteAddress_ ? remoteAddress_ : parent_->remoteAddress();
  if (!remote) throw IllegalStateException("the bootstrap has no address to connect to: call remoteAddress()");
  const auto settings = std::make_shared<const internal::QuicChildSettings>(children_);
  Bootstrap b;
  b.group(parent_->eventLoop()).resolver(resolver_);
  b.channelFactory([parent = parent_, settings] {
    auto channel = make<internal::QuicConnectionChannel>(*parent, settings);
    settings->settings.applyTo(*channel);
    return channel;
  });
  b.handler([settings](Channel& ch) {
    if (settings->handler) ch.pipeline().addLast(settings->handler);
  });
  const ChannelFuture connected = b.connect(remote);

  const auto promise = internal::newClaim<Ref<QuicChannel>>(parent_->eventLoop(),
                                                            [](const Ref<QuicChannel>& unused) { unused->close(); });
  internal::addTidyingListener(promise, [connected](const Future<Ref<QuicChannel>>& result) {
    if (result.isCancelled()) connected.channel().close();
  });
  connected.addListener([promise](const ChannelFuture& done) {
    done.isSuccess() ? promise.trySuccess(Ref(done.channel().cast<QuicChannel>())) : promise.tryFailure(done.cause());
  });
  return promise;
}

QuicStreamChannelBootstrap::QuicStreamChannelBootstrap(QuicChannel& connection) : connection_(connection) {}

Future<Ref<QuicStreamChannel>> QuicStreamChannelBootstrap::create() const {
  return internal::claimOnLoop<Ref<QuicStreamChannel>>(
      connection_->eventLoop(), *this, [](const QuicStreamChannelBootstrap& self) { return self.createOnLoop(); },
      [](const Ref<QuicStreamChannel>& unused) { unused->close(); });
}

Ref<QuicStreamChannel> QuicStreamChannelBootstrap::createOnLoop() const {
  Ref<QuicStreamChannel> stream = connection_.cast<internal::QuicConnectionChannel>().openStream(type_);
  internal::registerChild(*stream, settings_, handler_);
  return stream;
}

}  // namespace netty
