// Socket helpers of the benchmark programs, which talk to 127.0.0.1 only and end at the first failure.

#pragma once

#include <arpa/inet.h>
#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <cstdint>
#include <cstdio>

namespace netty::benchmark {

template <class Result>
Result checked(Result result, const char* call) {
  if (result < 0) err(1, "%s", call);
  return result;
}

inline sockaddr_in loopback(uint16_t port) {
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(port);
  return address;
}

inline void announce(uint16_t port) {
  std::printf("listening on 127.0.0.1:%d\n", port);
  std::fflush(stdout);
}

inline int listenOnFreePort() {
  const int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
  sockaddr_in address = loopback(0);
  socklen_t length = sizeof address;
  checked(bind(listener, reinterpret_cast<sockaddr*>(&address), length), "bind");
  checked(listen(listener, SOMAXCONN), "listen");
  checked(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length), "getsockname");
  announce(ntohs(address.sin_port));
  return listener;
}

inline void setNoDelay(int fd) {
  const int on = 1;
  checked(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
}

inline void watch(int epoll, int operation, int fd, uint32_t events, uint32_t token) {
  epoll_event event = {.events = events, .data = {.u32 = token}};
  checked(epoll_ctl(epoll, operation, fd, &event), "epoll_ctl");
}

}  // namespace netty::benchmark
