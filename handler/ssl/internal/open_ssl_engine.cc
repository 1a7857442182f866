#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"

#include <algorithm>
#include <cstring>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/ssl/internal/ocsp.h"

namespace netty::internal {
namespace {

// SSL_get_error() needs the thread's queue to be empty. Looking costs a fraction of what clearing does.
void clearErrors() {
  if (ERR_peek_error() != 0) ERR_clear_error();
}

}  // namespace

OpenSslEngine::OpenSslEngine(NativeSslContext& context, ByteBufAllocator& alloc, std::string_view peerHost,
                             int32_t peerPort)
    : OpenSslConnection(context, peerHost, peerPort), alloc_(alloc) {
  BIO* bio = checkOpenSsl(BIO_new(bioMethod()), "cannot make a TLS connection");
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_.get(), bio, bio);
#ifdef OPENSSL_IS_BORINGSSL
  SSL_set_shed_handshake_config(ssl_.get(), 1);  // No handshake follows the first, so an idle connection is smaller.
#endif
  if (getUseClientMode() && context.usesOcsp()) {
    checkOpenSsl(SSL_set_tlsext_status_type(ssl_.get(), TLSEXT_STATUSTYPE_ocsp), "OCSP");
  }
}

const BIO_METHOD* OpenSslEngine::bioMethod() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = checkOpenSsl(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "ByteBuf"), "cannot make a BIO");
    BIO_meth_set_read(made, &readBio);
    BIO_meth_set_write(made, &writeBio);
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

int OpenSslEngine::readBio(BIO* bio, char* into, int size) noexcept {
  std::span<const std::byte>& input = static_cast<OpenSslEngine*>(BIO_get_data(bio))->input_;
  BIO_clear_retry_flags(bio);
  if (input.empty()) {
    BIO_set_retry_read(bio);
    return -1;
  }
  const size_t count = std::min<size_t>(input.size(), size);
  std::memcpy(into, input.data(), count);
  input = input.subspan(count);
  return static_cast<int>(count);
}

// It takes everything, so OpenSSL never has a write to retry.
int OpenSslEngine::writeBio(BIO* bio, const char* bytes, int size) noexcept {
  auto& engine = *static_cast<OpenSslEngine*>(BIO_get_data(bio));
  BIO_clear_retry_flags(bio);
  try {
    if (!engine.output_.isValid()) engine.output_ = engine.alloc_.buffer(size);
    engine.output_.writeBytes(std::as_bytes(std::span(bytes, size)));
    return size;
  } catch (...) {
    return -1;  // Nothing may be thrown through OpenSSL. The call that is under way fails instead.
  }
}

ByteBuf OpenSslEngine::takeOutput() {
  return output_.isValid() && !awaitsVerdict_ ? std::move(output_) : Unpooled::emptyBuffer();
}

void OpenSslEngine::beginHandshake() {
  if (!getUseClientMode()) return;
  offerLastSession();
  continueHandshake();
}

void OpenSslEngine::continueHandshake() {
  SSL* ssl = ssl_.get();
  clearErrors();
  if (const int result = SSL_do_handshake(ssl); result != 1) return checkIncomplete(result);
#ifdef OPENSSL_IS_BORINGSSL
  // A server keeps its TLS 1.3 tickets until it first writes, and an empty write will do.
  if (!getUseClientMode()) SSL_write(ssl, "", 0);
#endif
  if (getUseClientMode() && context_->usesOcsp()) {
    ocspResponse_ = std::make_unique<const std::string>(stapledResponseOf(ssl));
  }
  // OpenSSL cannot suspend a server's check of a certificate, so the callback is asked here, on both sides.
  awaitsVerdict_ = context_->trustCallback() && (getUseClientMode() || Owned<X509>(SSL_get_peer_certificate(ssl)));
  if (!awaitsVerdict_) acceptPeer();
}

TrustQuery OpenSslEngine::trustQuery() const {
  return {peerChain_, session().getPeerPrincipal(), getPeerHost(),
          getUseClientMode() && ocspResponse_ ? *ocspResponse_ : ""};
}

void OpenSslEngine::acceptPeer() {
  establish(session(), selectedProtocol());
  awaitsVerdict_ = false;
  peerChain_ = std::vector<std::string>();
}

ByteBuf OpenSslEngine::unwrap(std::span<const std::byte> record) {
  input_ = record;
  const bool wasEstablished = isEstablished();
  if (!wasEstablished) continueHandshake();
  // What a record holds is shorter than the record.
  ByteBuf plainText = alloc_.buffer(static_cast<int32_t>(input_.size()));
  while (isEstablished() && (!input_.empty() || SSL_pending(ssl_.get()) > 0)) {
    const std::span<std::byte> room = plainText.ensureWritable(1).writableSpan();
    clearErrors();
    const int count = SSL_read(ssl_.get(), room.data(), static_cast<int>(room.size()));
    if (count <= 0) {
      checkIncomplete(count);
      break;
    }
    plainText.writerIndex(plainText.writerIndex() + count);
  }
  input_ = {};
  // Each request to renegotiate gets an alert, and those would pile up for a peer that does not read.
  constexpr int32_t kMaxRefusals = 16;
  if (wasEstablished && SSL_version(ssl_.get()) < TLS1_3_VERSION && output_.isValid() && ++refusals_ > kMaxRefusals) {
    failed_ = true;
    throw SSLException("the peer keeps asking to renegotiate");
  }
  return plainText;
}

void OpenSslEngine::wrap(std::span<const std::byte> plainText) {
  if (plainText.empty()) return;
  clearErrors();
  if (SSL_write(ssl_.get(), plainText.data(), static_cast<int>(plainText.size())) > 0) return;
  failed_ = true;
  throw SSLException("cannot encrypt: " + takeOpenSslError());
}

void OpenSslEngine::closeOutbound() {
  SSL_shutdown(ssl_.get());
  ERR_clear_error();
}

// For a call that did not succeed. Throws unless it only needs more input, or has met close_notify.
void OpenSslEngine::checkIncomplete(int result) {
  const int error = SSL_get_error(ssl_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return;
  const bool closed = error == SSL_ERROR_ZERO_RETURN;
  if (closed && isEstablished()) {
    inboundDone_ = true;
    return;
  }
  failed_ = true;
  input_ = {};
  std::string reason = takeOpenSslError();
  if (refusal_ != nullptr) reason = refusal_;
  if (isEstablished()) throw SSLException(reason);
  if (closed) reason = "the peer closed the connection";
  throw handshakeFailure(std::move(reason));
}

}  // namespace netty::internal
