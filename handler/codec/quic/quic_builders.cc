// The build() of each of QUIC's builders.
#include <ngtcp2/ngtcp2.h>

#include "netty_cpp/handler/codec/quic/internal/quic_server_codec.h"
#include "netty_cpp/handler/codec/quic/quic_client_codec_builder.h"
#include "netty_cpp/handler/codec/quic/quic_server_codec_builder.h"

namespace netty {
namespace {

std::shared_ptr<const internal::QuicOptions> shareComplete(const internal::QuicOptions& options) {
  if (!options.sslEngineProvider) throw IllegalStateException("a QUIC codec needs sslContext() or sslEngineProvider()");
  return std::make_shared<const internal::QuicOptions>(options);
}

}  // namespace

Ref<QuicSslContext> QuicSslContextBuilder::build() const {
  if (protocols_.empty()) throw IllegalArgumentException("QUIC needs applicationProtocols()");
  using Alpn = ApplicationProtocolConfig;
  const Alpn alpn(Alpn::Protocol::kAlpn, Alpn::SelectorFailureBehavior::kFatalAlert,
                  Alpn::SelectedListenerFailureBehavior::kAccept, protocols_);
  return make<QuicSslContext>(SslContextBuilder(tls_).protocols({"TLSv1.3"}).applicationProtocolConfig(alpn).build());
}

QuicClientCodecBuilder& QuicClientCodecBuilder::version(uint32_t version) {
  if (ngtcp2_is_supported_version(version) == 0)
    throw IllegalArgumentException("that version of QUIC is not supported");
  return set(options_.version, version);
}

Ref<ChannelHandler> QuicClientCodecBuilder::build() const { return make<internal::QuicCodec>(shareComplete(options_)); }

Ref<ChannelHandler> QuicServerCodecBuilder::build() const {
  if (!children_.handler && !children_.streamHandler) {
    throw IllegalStateException("a QUIC server needs handler() or streamHandler()");
  }
  return make<internal::QuicServerCodec>(shareComplete(options_),
                                         std::make_shared<const internal::QuicChildSettings>(children_));
}

}  // namespace netty
