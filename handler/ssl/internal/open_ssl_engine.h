// OpenSslEngine, one connection's SSL. It does no I/O and runs no user code but a key log: records go in as spans, and
// whatever is to be sent gathers until takeOutput().
//
// One thread at a time. After a call has thrown SSLException, only takeOutput(), for the alert, is of use.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/ssl/internal/native_ssl_context.h"
#include "netty_cpp/handler/ssl/ssl_engine.h"

namespace netty::internal {

class OpenSslEngine final : public SSLEngine {
 public:
  OpenSslEngine(NativeSslContext& context, ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort);
  OpenSslEngine(const OpenSslEngine&) = delete;
  ~OpenSslEngine();

  // Makes a client's hello.
  void beginHandshake();
  // Takes one whole record, and gives the plain text in it, if any.
  ByteBuf unwrap(std::span<const std::byte> record);
  // With a trust callback, the engine stops short of being established, and holds its last messages back. It takes no
  // record until acceptPeer() is called.
  bool awaitsVerdict() const { return awaitsVerdict_; }
  TrustQuery trustQuery() const;
  void acceptPeer();
  // Once established, unless it has only part of a later handshake message, such as a ticket.
  bool canWrap() const { return isEstablished() && SSL_in_init(ssl_.get()) == 0; }
  // These two need that.
  void wrap(std::span<const std::byte> plainText);
  void closeOutbound();
  // Empty if there is nothing to send.
  ByteBuf takeOutput();

  bool isInboundDone() const { return inboundDone_; }
  // Before TLS 1.3, a close_notify ends both directions.
  bool allowsHalfClosure() const { return SSL_version(ssl_.get()) >= TLS1_3_VERSION; }
  // Whether the output of the record that completes the handshake is only a session ticket.
  bool endsHandshakeWithTicket() const { return !getUseClientMode() && SSL_version(ssl_.get()) >= TLS1_3_VERSION; }

  NativeSslContext& context() const { return *context_; }

  // The rest is for the TLS library's callbacks.
  static OpenSslEngine& of(const SSL* ssl) { return *static_cast<OpenSslEngine*>(BIO_get_data(SSL_get_rbio(ssl))); }
  const std::string& responseToStaple() const { return ocspResponse_ ? *ocspResponse_ : context_->ocspResponse(); }
  void setPeerChain(std::vector<std::string> chain) { peerChain_ = std::move(chain); }
  // A literal that says why the handshake is about to fail, or null.
  void setRefusal(const char* why) { refusal_ = why; }
  static int keepSession(SSL* ssl, SSL_SESSION* session) noexcept;

 private:
  static const BIO_METHOD* bioMethod();
  static int readBio(BIO* bio, char* into, int size) noexcept;
  static int writeBio(BIO* bio, const char* bytes, int size) noexcept;

  void nameServer();
  std::string sessionKey() const;
  void continueHandshake();
  SSLSession session() const;
  void checkIncomplete(int result);

  const Ref<NativeSslContext> context_;
  ByteBufAllocator& alloc_;
  std::span<const std::byte> input_;
  ByteBuf output_;
  const Owned<SSL> ssl_;
  std::vector<std::string> peerChain_;  // Only until the trust callback's verdict.
  const char* refusal_ = nullptr;
  int32_t refusals_ = 0;
  bool awaitsVerdict_ = false;
  bool inboundDone_ = false;
  bool failed_ = false;
};

}  // namespace netty::internal
