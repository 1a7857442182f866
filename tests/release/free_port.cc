// The servers in the docs name a fixed port. Linked into one of them, this puts it on a free loopback port instead, and
// announces that as the examples do. So its source can stay as it was released.
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>

namespace {

// The library's sockets are IPv6 ones that speak IPv4 too, unless the system has no IPv6.
union LoopbackAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

}  // namespace

extern "C" int bind(int fd, const sockaddr* address, socklen_t size) noexcept {
  LoopbackAddress loopback{.v6 = {}};
  loopback.any.sa_family = address->sa_family;
  if (address->sa_family == AF_INET) {
    loopback.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  } else {
    loopback.v6.sin6_addr.s6_addr32[2] = htonl(0xffff);
    loopback.v6.sin6_addr.s6_addr32[3] = htonl(INADDR_LOOPBACK);
  }
  return static_cast<int>(syscall(SYS_bind, fd, &loopback, size));
}

extern "C" int listen(int fd, int backlog) noexcept {
  LoopbackAddress bound{.v6 = {}};
  socklen_t size = sizeof bound;
  if (syscall(SYS_listen, fd, backlog) != 0 || getsockname(fd, &bound.any, &size) != 0) return -1;
  dprintf(STDOUT_FILENO, "listening on 127.0.0.1:%d\n", ntohs(bound.v4.sin_port));  // Both kinds have the port there.
  return 0;
}
