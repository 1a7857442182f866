// The floor for HTTPS on one TLS library: the library reads and writes the sockets itself, and HTTP is not parsed but
// searched for the few things that the load varies. The context has the settings of an SslContext that bear on the cost
// of a handshake, such as one ticket for each.
//
// Usage: bare_tls_server --cert=FILE --key=FILE

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/tests/benchmarks/loopback.h"

namespace netty::benchmark {
namespace {

SSL_CTX* newContext(const char* certificate, const char* key) {
  SSL_CTX* context = SSL_CTX_new(TLS_method());
  if (context == nullptr || SSL_CTX_use_certificate_chain_file(context, certificate) != 1 ||
      SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) != 1) {
    errx(1, "cannot use %s and %s", certificate, key);
  }
  SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
#ifndef OPENSSL_IS_BORINGSSL
  SSL_CTX_set_num_tickets(context, 1);
  SSL_CTX_set_read_ahead(context, 1);
#endif
  return context;
}

class Connection {
 public:
  Connection(int fd, SSL_CTX* context) : fd_(fd), ssl_(SSL_new(context)) {
    if (ssl_ == nullptr || SSL_set_fd(ssl_, fd) != 1) errx(1, "cannot start TLS");
    SSL_set_accept_state(ssl_);
  }
  Connection(const Connection&) = delete;
  ~Connection() {
    SSL_free(ssl_);
    close(fd_);
  }

  // Returns false when the connection is over.
  bool onReadable() {
    static char record[16 << 10];
    while (true) {
      const int size = SSL_read(ssl_, record, sizeof record);
      if (size <= 0) return SSL_get_error(ssl_, size) == SSL_ERROR_WANT_READ;
      if (!answer(std::string_view(record, size))) return false;
    }
  }

 private:
  // The load sends one request at a time, and its head lies within one record.
  bool answer(std::string_view bytes) {
    if (bodyLeft_ > 0) {
      bodyLeft_ -= bytes.size();
      return send(bytes);
    }
    if (bytes.starts_with("POST")) return startEcho(bytes);
    const bool closes = bytes.find("Connection: close") != std::string_view::npos;
    const std::string head = "HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 13\r\n";
    if (!send(head + (closes ? "connection: close\r\n" : "") + "\r\nHello, World!")) return false;
    if (closes) SSL_shutdown(ssl_);
    return !closes;
  }

  bool startEcho(std::string_view bytes) {
    constexpr std::string_view kLength = "Content-Length: ", kEnd = "\r\n\r\n";
    const std::string_view length = bytes.substr(bytes.find(kLength) + kLength.size());
    std::from_chars(length.data(), length.data() + length.size(), bodyLeft_);
    const std::string_view body = bytes.substr(bytes.find(kEnd) + kEnd.size());
    std::string reply = "HTTP/1.1 200 OK\r\ncontent-type: application/octet-stream\r\ncontent-length: ";
    reply.append(std::to_string(bodyLeft_)).append(kEnd).append(body);
    bodyLeft_ -= body.size();
    return send(reply);
  }

  // It spins while the socket is full, which is safe only because the load always reads.
  bool send(std::string_view bytes) {
    while (true) {
      const int size = SSL_write(ssl_, bytes.data(), static_cast<int>(bytes.size()));
      if (size > 0 || SSL_get_error(ssl_, size) != SSL_ERROR_WANT_WRITE) return size > 0;
    }
  }

  const int fd_;
  SSL* const ssl_;
  size_t bodyLeft_ = 0;
};

[[noreturn]] void serve(SSL_CTX* context) {
  const int epoll = checked(epoll_create1(0), "epoll_create1");
  const int listener = listenOnFreePort();
  setNoDelay(listener);  // Accepted sockets inherit it.
  watch(epoll, EPOLL_CTL_ADD, listener, EPOLLIN, listener);
  std::vector<std::unique_ptr<Connection>> connections;  // By descriptor.
  while (true) {
    epoll_event events[256];
    const int count = epoll_wait(epoll, events, std::size(events), -1);
    if (count < 0 && errno == EINTR) continue;
    for (const epoll_event& event : std::span(events, checked(count, "epoll_wait"))) {
      if (const auto fd = static_cast<int>(event.data.u32); fd == listener) {
        const int accepted = checked(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK), "accept");
        if (accepted >= std::ssize(connections)) connections.resize(accepted + 1);
        connections[accepted] = std::make_unique<Connection>(accepted, context);
        watch(epoll, EPOLL_CTL_ADD, accepted, EPOLLIN, accepted);
      } else if (!connections[fd]->onReadable()) {
        connections[fd].reset();
        ERR_clear_error();
      }
    }
  }
}

}  // namespace
}  // namespace netty::benchmark

int main(int argc, char** argv) {
  constexpr std::string_view kCert = "--cert=", kKey = "--key=";
  if (argc != 3 || !std::string_view(argv[1]).starts_with(kCert) || !std::string_view(argv[2]).starts_with(kKey)) {
    errx(2, "usage: bare_tls_server --cert=FILE --key=FILE");
  }
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL.
  netty::benchmark::serve(netty::benchmark::newContext(argv[1] + kCert.size(), argv[2] + kKey.size()));
}
