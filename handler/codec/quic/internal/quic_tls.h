// QuicTls, the TLS of one QUIC connection. ngtcp2 carries its messages and takes its keys. One thread at a time, but
// for what SSLEngine allows.
#pragma once

#include <ngtcp2/ngtcp2_crypto.h>

#include <memory>

#include "netty_cpp/handler/codec/quic/quic_ssl_context_builder.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_connection.h"

struct ngtcp2_crypto_ossl_ctx;

namespace netty::internal {

class QuicTls final : public OpenSslConnection {
 public:
  explicit QuicTls(const QuicSslEngine& engine);
  ~QuicTls();

  void attach(ngtcp2_conn* connection);
  // Call this before the connection is deleted.
  void detach();
  // For the end of the handshake. False if the two sides have agreed on no application protocol.
  bool finishHandshake();
  // Why the TLS library has just refused what the peer sent.
  Throwable takeFailure();

 private:
  ngtcp2_crypto_conn_ref connection_{};
  std::unique_ptr<ngtcp2_crypto_ossl_ctx, void (*)(ngtcp2_crypto_ossl_ctx*)> bridge_;
};

}  // namespace netty::internal
