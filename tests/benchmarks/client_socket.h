// The load's end of a connection to 127.0.0.1, plain or TLS. It never waits once connected, and ends the program at the
// first failure.

#pragma once

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <span>
#include <string_view>

#include "netty_cpp/tests/benchmarks/loopback.h"

namespace netty::benchmark {

// Offers one protocol, cipher and key exchange, so that every server must use the same. It resumes no session. It does
// not verify the certificate, which would only slow the load.
inline SSL_CTX* newTlsContext() {
  SSL_CTX* context = SSL_CTX_new(TLS_client_method());
  if (context == nullptr || SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) != 1 ||
#ifndef OPENSSL_IS_BORINGSSL  // Its TLS 1.3 ciphers are fixed, and this one comes first.
      SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") != 1 ||
#endif
      SSL_CTX_set1_curves_list(context, "X25519") != 1) {
    errx(1, "OpenSSL lacks TLS 1.3 with AES-128-GCM and X25519");
  }
#ifndef OPENSSL_IS_BORINGSSL
  SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);
#endif
  return context;
}

class ClientSocket {
 public:
  // Plain if `tls` is null. Otherwise the first calls of send() make the handshake.
  ClientSocket(uint16_t port, SSL_CTX* tls) {
    const sockaddr_in server = loopback(port);
    checked(connect(fd_, reinterpret_cast<const sockaddr*>(&server), sizeof server), "connect");
    checked(fcntl(fd_, F_SETFL, O_NONBLOCK), "fcntl");
    setNoDelay(fd_);
    if (tls == nullptr) return;
    ssl_ = SSL_new(tls);
    if (ssl_ == nullptr || SSL_set_fd(ssl_, fd_) != 1) errx(1, "cannot start TLS");
    SSL_set_connect_state(ssl_);
  }
  ClientSocket(const ClientSocket&) = delete;
  ~ClientSocket() {
    SSL_free(ssl_);
    close(fd_);
  }

  int fd() const { return fd_; }
  bool isHandshaking() const { return ssl_ != nullptr && SSL_is_init_finished(ssl_) == 0; }

  // Gives how much was taken. After 0, offer the same bytes again.
  size_t send(std::string_view bytes) {
    if (ssl_ != nullptr) return tlsCount(SSL_write(ssl_, bytes.data(), static_cast<int>(bytes.size()))).value_or(0);
    return plainCount(::send(fd_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send").value_or(0);
  }

  // Gives nothing if it would have to wait, and 0 at the end. `room` must hold a TLS record, so that none stays behind.
  std::optional<size_t> receive(std::span<char> room) {
    if (ssl_ != nullptr) return tlsCount(SSL_read(ssl_, room.data(), static_cast<int>(room.size())));
    return plainCount(recv(fd_, room.data(), room.size(), 0), "recv");
  }

  // Makes the destructor send a reset, which leaves neither end in TIME_WAIT.
  void resetOnClose() const {
    const linger none = {.l_onoff = 1, .l_linger = 0};
    checked(setsockopt(fd_, SOL_SOCKET, SO_LINGER, &none, sizeof none), "setsockopt");
  }

 private:
  static std::optional<size_t> plainCount(ssize_t result, const char* call) {
    if (result < 0 && errno == EAGAIN) return std::nullopt;
    return checked(result, call);
  }

  std::optional<size_t> tlsCount(int result) const {
    if (result > 0) return result;
    const int error = SSL_get_error(ssl_, result);
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) return std::nullopt;
    if (error == SSL_ERROR_ZERO_RETURN) return 0;
    ERR_print_errors_fp(stderr);
    errx(1, "TLS failed");
  }

  const int fd_ = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
  SSL* ssl_ = nullptr;
};

}  // namespace netty::benchmark
