// The floor for an echo server on io_uring: a multishot receive into a ring of buffers, a send from the same buffer,
// and nothing kept per connection. Sends stay in order only because the load always reads.

#include <liburing.h>
#include <unistd.h>

#include <bit>
#include <cerrno>

#include "netty_cpp/tests/benchmarks/loopback.h"

namespace netty::benchmark {
namespace {

// As in the examples.
constexpr uint16_t kBufferCount = 128;
constexpr size_t kBufferBytes = 32 << 10;

struct Request {
  enum Kind : uint16_t { kAccept, kReceive, kSend };

  int32_t fd;
  Kind kind;
  uint16_t buffer = 0;
};

void checkRing(int result, const char* call) {
  if (result >= 0 || result == -EINTR) return;
  errno = -result;
  err(1, "%s", call);
}

class RingServer {
 public:
  [[noreturn]] void serve() {
    io_uring_params params = {};
    params.flags =
        IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_SUBMIT_ALL | IORING_SETUP_CQSIZE;
    params.cq_entries = 8192;
    checkRing(io_uring_queue_init_params(1024, &ring_, &params), "io_uring_setup");
    io_uring_buf_reg registration = {};
    registration.ring_addr = reinterpret_cast<uintptr_t>(provided_);
    registration.ring_entries = kBufferCount;
    checkRing(io_uring_register_buf_ring(&ring_, &registration, 0), "io_uring_register");
    for (uint16_t buffer = 0; buffer < kBufferCount; ++buffer) provide(buffer);

    const int listener = listenOnFreePort();
    setNoDelay(listener);  // Accepted sockets inherit it.
    start({listener, Request::kAccept});
    while (true) {
      checkRing(io_uring_submit_and_wait(&ring_, 1), "io_uring_enter");
      unsigned head = 0;
      unsigned count = 0;
      io_uring_cqe* completion = nullptr;
      io_uring_for_each_cqe(&ring_, head, completion) {
        complete(*completion);
        ++count;
      }
      io_uring_cq_advance(&ring_, count);
    }
  }

 private:
  void provide(uint16_t buffer) {
    // Not io_uring_buf_ring_add(): in C++, some versions of the kernel's header misplace its array.
    auto* ring = reinterpret_cast<io_uring_buf_ring*>(provided_);
    io_uring_buf& entry = provided_[ring->tail % kBufferCount];
    entry.addr = reinterpret_cast<uintptr_t>(buffers_[buffer]);
    entry.len = kBufferBytes;
    entry.bid = buffer;
    io_uring_buf_ring_advance(ring, 1);
  }

  void start(Request request, size_t sendBytes = 0) {
    io_uring_sqe* entry = nullptr;
    while ((entry = io_uring_get_sqe(&ring_)) == nullptr) checkRing(io_uring_submit(&ring_), "io_uring_enter");
    switch (request.kind) {
      case Request::kAccept:
        io_uring_prep_multishot_accept(entry, request.fd, nullptr, nullptr, 0);
        break;
      case Request::kReceive:
        io_uring_prep_recv_multishot(entry, request.fd, nullptr, 0, 0);
        entry->flags |= IOSQE_BUFFER_SELECT;
        entry->buf_group = 0;
        break;
      case Request::kSend:
        io_uring_prep_send(entry, request.fd, buffers_[request.buffer], sendBytes, MSG_NOSIGNAL | MSG_WAITALL);
        break;
    }
    entry->user_data = std::bit_cast<uint64_t>(request);
  }

  void complete(const io_uring_cqe& completion) {
    const auto request = std::bit_cast<Request>(completion.user_data);
    if (request.kind == Request::kSend) return provide(request.buffer);
    if (request.kind == Request::kAccept) {
      checkRing(completion.res, "accept");
      start({completion.res, Request::kReceive});
    } else if (completion.res > 0) {
      const auto buffer = static_cast<uint16_t>(completion.flags >> IORING_CQE_BUFFER_SHIFT);
      start({request.fd, Request::kSend, buffer}, completion.res);
    } else if (completion.res != -ENOBUFS) {
      close(request.fd);
      return;
    }
    if ((completion.flags & IORING_CQE_F_MORE) == 0) start(request);
  }

  alignas(4096) io_uring_buf provided_[kBufferCount];
  alignas(4096) char buffers_[kBufferCount][kBufferBytes];
  io_uring ring_;
};

}  // namespace
}  // namespace netty::benchmark

int main() {
  static netty::benchmark::RingServer server;
  server.serve();
}
