// OpenSslEngine, the TLS of a connection over records. It does no I/O and runs no user code but a key log: records go
// in as spans, and whatever is to be sent gathers until takeOutput().
//
// One thread at a time. After a call has thrown SSLException, only takeOutput(), for the alert, is of use.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_connection.h"

namespace netty::internal {

class OpenSslEngine final : public OpenSslConnection {
 public:
  OpenSslEngine(NativeSslContext& context, ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort);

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

  // The rest is for the TLS library's callbacks. A context for QUIC has neither a trust callback nor OCSP.
  static OpenSslEngine& of(const SSL* ssl) { return static_cast<OpenSslEngine&>(OpenSslConnection::of(ssl)); }
  const std::string& responseToStaple() const { return ocspResponse_ ? *ocspResponse_ : context_->ocspResponse(); }
  void setPeerChain(std::vector<std::string> chain) { peerChain_ = std::move(chain); }
  // A literal that says why the handshake is about to fail, or null.
  void setRefusal(const char* why) { refusal_ = why; }

 private:
  static const BIO_METHOD* bioMethod();
  static int readBio(BIO* bio, char* into, int size) noexcept;
  static int writeBio(BIO* bio, const char* bytes, int size) noexcept;

  void continueHandshake();
  void checkIncomplete(int result);

  ByteBufAllocator& alloc_;
  std::span<const std::byte> input_;
  ByteBuf output_;
  std::vector<std::string> peerChain_;  // Only until the trust callback's verdict.
  const char* refusal_ = nullptr;
  int32_t refusals_ = 0;
  bool awaitsVerdict_ = false;
  bool inboundDone_ = false;
};

}  // namespace netty::internal
