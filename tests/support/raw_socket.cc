#include "netty_cpp/tests/support/raw_socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/native_address.h"

namespace netty::test {
namespace {

using internal::NativeAddress;

// io_uring interrupts a thread's blocking calls when a ring that the thread made is closed.
template <class Call>
auto checked(std::string_view name, Call call) {
  for (;;) {
    if (const auto result = call(); result >= 0) return result;
    if (errno != EINTR) throw IOException(name, {errno, std::generic_category()});
  }
}

}  // namespace

std::string randomBytes(size_t size, uint32_t seed) {
  std::string bytes(size, '\0');
  std::mt19937_64 random(seed);
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
    const uint64_t word = random();
    std::memcpy(bytes.data() + i, &word, std::min(sizeof word, size - i));
  }
  return bytes;
}

int64_t openDescriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

RawSocket::RawSocket(int fd) : fd_(checked("socket()", [fd] { return fd; })) {
  const timeval timeout{.tv_sec = kTimeout.count(), .tv_usec = 0};
  const int on = 1;
  setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

RawSocket RawSocket::connect(const SocketAddress& address, int type) {
  const NativeAddress native(address);
  RawSocket socket(::socket(native.family(), type | SOCK_CLOEXEC, 0));
  checked("connect()", [&] { return ::connect(socket.fd(), native.get(), native.size()); });
  return socket;
}

RawSocket RawSocket::refusing(const SocketAddress& address) {
  const NativeAddress native(address);
  RawSocket socket(::socket(native.family(), SOCK_STREAM | SOCK_CLOEXEC, 0));
  checked("bind()", [&] { return ::bind(socket.fd(), native.get(), native.size()); });
  return socket;
}

RawSocket RawSocket::listen(const SocketAddress& address, int backlog) {
  RawSocket socket = refusing(address);
  checked("listen()", [&] { return ::listen(socket.fd(), backlog); });
  return socket;
}

RawSocket RawSocket::accept() const {
  return RawSocket(checked("accept()", [&] { return ::accept4(fd(), nullptr, nullptr, SOCK_CLOEXEC); }));
}

SocketAddress RawSocket::address() const {
  NativeAddress native;
  checked("getsockname()", [&] { return ::getsockname(fd(), native.get(), native.sizePointer()); });
  return native.toSocketAddress();
}

void RawSocket::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked("send()", [&] { return ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL); }));
  }
}

int64_t RawSocket::sendUntilStalled(int64_t limit, const std::string& chunk) const {
  int64_t sent = 0;
  pollfd room{.fd = fd(), .events = POLLOUT, .revents = 0};
  while (sent < limit && checked("poll()", [&] { return poll(&room, 1, 300); }) > 0) {
    const std::string_view rest = std::string_view(chunk).substr(sent % chunk.size(), limit - sent);
    sent += checked("send()", [&] { return ::send(fd(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT); });
  }
  return sent;
}

std::string RawSocket::receive(size_t size) const {
  std::string bytes;
  char chunk[64 * 1024];
  while (bytes.size() < size) {
    const size_t wanted = std::min(sizeof chunk, size - bytes.size());
    const ssize_t count = checked("recv()", [&] { return ::recv(fd(), chunk, wanted, 0); });
    if (count == 0) break;
    bytes.append(chunk, count);
  }
  return bytes;
}

std::string RawSocket::receiveLine() const {
  std::string line;
  for (std::string byte; !line.ends_with('\n') && !(byte = receive(1)).empty();) line += byte;
  return line;
}

void RawSocket::shutdownOutput() const {
  checked("shutdown()", [&] { return ::shutdown(fd(), SHUT_WR); });
}

void RawSocket::reset() {
  const linger now{.l_onoff = 1, .l_linger = 0};
  setsockopt(fd(), SOL_SOCKET, SO_LINGER, &now, sizeof now);
  close();
}

}  // namespace netty::test
