// The floor for an echo server on epoll: one read and one write per message, and nothing kept per connection. Its
// writes block, which is safe only because the load always reads.

#include <unistd.h>

#include <cerrno>
#include <span>

#include "netty_cpp/tests/benchmarks/loopback.h"

namespace netty::benchmark {
namespace {

void echo(int fd) {
  static char bytes[64 << 10];
  const ssize_t size = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);
  if (size < 0 && errno == EAGAIN) return;
  if (size <= 0 || send(fd, bytes, size, MSG_NOSIGNAL) != size) close(fd);
}

[[noreturn]] void serve() {
  const int epoll = checked(epoll_create1(0), "epoll_create1");
  const int listener = listenOnFreePort();
  watch(epoll, EPOLL_CTL_ADD, listener, EPOLLIN, listener);
  while (true) {
    epoll_event events[256];
    const int count = epoll_wait(epoll, events, std::size(events), -1);
    if (count < 0 && errno == EINTR) continue;
    for (const epoll_event& event : std::span(events, checked(count, "epoll_wait"))) {
      const auto fd = static_cast<int>(event.data.u32);
      if (fd != listener) {
        echo(fd);
        continue;
      }
      const int accepted = checked(accept(listener, nullptr, nullptr), "accept");
      setNoDelay(accepted);
      watch(epoll, EPOLL_CTL_ADD, accepted, EPOLLIN, accepted);
    }
  }
}

}  // namespace
}  // namespace netty::benchmark

int main() { netty::benchmark::serve(); }
