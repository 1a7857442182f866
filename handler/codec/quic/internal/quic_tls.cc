#include "netty_cpp/handler/codec/quic/internal/quic_tls.h"

#include <ngtcp2/ngtcp2_crypto_ossl.h>

namespace netty::internal {

QuicTls::QuicTls(const QuicSslEngine& engine)
    : OpenSslConnection(engine.context->tls().cast<NativeSslContext>(), engine.peerHost, engine.peerPort),
      bridge_(nullptr, ngtcp2_crypto_ossl_ctx_del) {
  // This looks the ciphers up once, and not for each key.
  [[maybe_unused]] static const int kInitialized = ngtcp2_crypto_ossl_init();
  ngtcp2_crypto_ossl_ctx* bridge = nullptr;
  if (ngtcp2_crypto_ossl_ctx_new(&bridge, ssl_.get()) != 0) throw std::bad_alloc();
  bridge_.reset(bridge);
  const auto configure =
      getUseClientMode() ? ngtcp2_crypto_ossl_configure_client_session : ngtcp2_crypto_ossl_configure_server_session;
  checkOpenSsl(configure(ssl_.get()) == 0, "cannot set TLS up for QUIC");
  if (getUseClientMode()) offerLastSession();
}

QuicTls::~QuicTls() { detach(); }

void QuicTls::attach(ngtcp2_conn* connection) {
  connection_ = {[](ngtcp2_crypto_conn_ref* self) { return static_cast<ngtcp2_conn*>(self->user_data); }, connection};
  checkOpenSsl(SSL_set_app_data(ssl_.get(), &connection_), "cannot set TLS up for QUIC");
  ngtcp2_conn_set_tls_native_handle(connection, bridge_.get());
}

// Freeing the SSL calls back into ngtcp2, which then looks for the connection here.
void QuicTls::detach() { SSL_set_app_data(ssl_.get(), nullptr); }

bool QuicTls::finishHandshake() {
  std::string protocol = selectedProtocol();
  failed_ = protocol.empty();
  if (!failed_) establish(session(), std::move(protocol));
  return !failed_;
}

Throwable QuicTls::takeFailure() {
  failed_ = true;
  if (isEstablished()) return SSLException(takeOpenSslError());
  return handshakeFailure(takeOpenSslError());
}

}  // namespace netty::internal
