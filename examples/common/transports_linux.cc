#include "netty_cpp/examples/common/transport_kinds.h"

#ifdef __linux__

#include "netty_cpp/transport/epoll/epoll_datagram_channel.h"
#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/epoll/epoll_server_socket_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_datagram_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"
#include "netty_cpp/transport/io_uring/io_uring_server_socket_channel.h"

namespace example {

using namespace netty;

namespace {

// The kernel goes round all of a ring's buffers, so half as many as usual stay in the cache better.
struct SmallIoUringGroup : MultiThreadIoEventLoopGroup {
  explicit SmallIoUringGroup(int32_t threads)
      : MultiThreadIoEventLoopGroup(threads, IoUringIoHandler::newFactory({.bufferCount = 128})) {}
};

}  // namespace

std::vector<TransportKind> systemTransports() {
  return {
      TransportKind::of<EpollEventLoopGroup, EpollServerSocketChannel, EpollSocketChannel, EpollDatagramChannel>(
          "epoll"),
      TransportKind::of<SmallIoUringGroup, IoUringServerSocketChannel, IoUringSocketChannel, IoUringDatagramChannel>(
          "io_uring")};
}

}  // namespace example

#endif
