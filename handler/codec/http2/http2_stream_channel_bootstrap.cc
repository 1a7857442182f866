#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"

#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/transport/bootstrap/internal/child_channels.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

Future<Ref<Http2StreamChannel>> Http2StreamChannelBootstrap::open() const {
  return internal::claimOnLoop<Ref<Http2StreamChannel>>(
      connection_->eventLoop(), *this, [](const Http2StreamChannelBootstrap& self) { return self.openOnLoop(); },
      [](const Ref<Http2StreamChannel>& unused) { unused->close(); });
}

Ref<Http2StreamChannel> Http2StreamChannelBootstrap::openOnLoop() const {
  if (!connection_->isOpen()) throw ClosedChannelException("the connection is closed");
  const Ref<ChannelHandlerContext> ctx = connection_->pipeline().context<Http2MultiplexHandler>();
  if (!ctx) throw IllegalStateException("the connection has no Http2MultiplexHandler");
  Ref<Http2StreamChannel> child = ctx->handler().as<Http2MultiplexHandler>()->children().add(*ctx, nullptr);
  internal::registerChild(*child, settings_, handler_);
  return child;
}

}  // namespace netty
