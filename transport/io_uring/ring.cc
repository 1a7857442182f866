#include "netty_cpp/transport/io_uring/ring.h"

#include <liburing.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <thread>
#include <vector>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::internal {
namespace {

constexpr uint16_t kBufferGroup = 0;

void check(int result, std::string_view call) {
  if (result >= 0) return;
  const IOException cause(call, {-result, std::generic_category()});
  throw ChannelException(std::string("io_uring is not available: ") + cause.what(), cause);
}

// Failures of io_uring_enter() that mean only "reap and come again".
bool isPassing(int result) {
  return result >= 0 || result == -ETIME || result == -EINTR || result == -EBUSY || result == -EAGAIN;
}

}  // namespace

struct Ring::Native {
  explicit Native(const IoUringIoHandlerConfig& config) : bufferSize(config.bufferSize), buffers(config.bufferCount) {}
  ~Native() {
    if (isOpen) io_uring_queue_exit(&ring);
    if (provided != MAP_FAILED) munmap(provided, providedSize());
  }

  size_t providedSize() const { return buffers.size() * sizeof(io_uring_buf); }

  // The caller advances the ring.
  void provide(uint16_t id, int offset) {
    // Not io_uring_buf_ring_add(): in C++, some versions of the kernel's header misplace its array.
    io_uring_buf& entry = reinterpret_cast<io_uring_buf*>(provided)[(provided->tail + offset) & (buffers.size() - 1)];
    entry.addr = reinterpret_cast<uintptr_t>(buffers[id].writableSpan().data());
    entry.len = bufferSize;
    entry.bid = id;
  }

  // The ring gets a buffer back at once, whatever handlers keep: a copy leaves it the same one, and a large read a new
  // one.
  ByteBuf take(uint16_t id, int32_t count) {
    const bool copy = count < bufferSize / 4;
    ByteBuf received = ByteBufAllocator::defaultAllocator().ioBuffer(copy ? count : bufferSize);
    if (copy) {
      received.writeBytes(std::span<const std::byte>(buffers[id].writableSpan().first(count)));
    } else {
      std::swap(received, buffers[id]);
      received.writerIndex(count);
    }
    return received;
  }

  io_uring ring{};
  bool isOpen = false;
  io_uring_buf_ring* provided = static_cast<io_uring_buf_ring*>(MAP_FAILED);
  const int32_t bufferSize;
  std::vector<ByteBuf> buffers;
};

Ring::Ring(const IoUringIoHandlerConfig& config) : native_(std::make_unique<Native>(config)) {
  Native& native = *native_;
  io_uring_params params{};
  // Completions then run only inside enter(), in batches, instead of interrupting the thread.
  params.flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_R_DISABLED |
                 IORING_SETUP_SUBMIT_ALL | IORING_SETUP_CQSIZE;
  params.cq_entries = config.cqSize;
  int result = 0;
  // Closing a ring interrupts a blocking call of the thread that made it, so that must not be one of the user's.
  std::thread([&] { result = io_uring_queue_init_params(config.ringSize, &native.ring, &params); }).join();
  check(result, result == -EINVAL ? "io_uring_setup(), with flags of Linux 6.1," : "io_uring_setup()");
  native.isOpen = true;

  native.provided = static_cast<io_uring_buf_ring*>(
      mmap(nullptr, native.providedSize(), PROT_READ | PROT_WRITE, MAP_ANONYMOUS | MAP_PRIVATE, -1, 0));
  check(native.provided == MAP_FAILED ? -errno : 0, "mmap()");
  io_uring_buf_reg registration{};
  registration.ring_addr = reinterpret_cast<uintptr_t>(native.provided);
  registration.ring_entries = config.bufferCount;
  registration.bgid = kBufferGroup;
  check(io_uring_register_buf_ring(&native.ring, &registration, 0), "io_uring_register(IORING_REGISTER_PBUF_RING)");
}

Ring::~Ring() = default;

void Ring::enable() {
  Native& native = *native_;
  check(io_uring_register(native.ring.ring_fd, IORING_REGISTER_ENABLE_RINGS, nullptr, 0),
        "io_uring_register(IORING_REGISTER_ENABLE_RINGS)");
  const auto count = static_cast<int>(native.buffers.size());
  for (int id = 0; id < count; ++id) {
    native.buffers[id] = ByteBufAllocator::defaultAllocator().ioBuffer(native.bufferSize);
    native.provide(static_cast<uint16_t>(id), id);
  }
  io_uring_buf_ring_advance(native.provided, count);
}

template <class Prepare>
void Ring::start(Operation* operation, Prepare prepare) {
  io_uring_sqe* entry = nullptr;
  while ((entry = io_uring_get_sqe(&native_->ring)) == nullptr) enter(Duration());
  prepare(entry);
  io_uring_sqe_set_data(entry, operation);
  if (operation != nullptr) operation->inFlight_ = true;
}

void Ring::accept(Operation& operation, int fd, Shots shots) {
  start(&operation, [&](io_uring_sqe* entry) {
    const auto prepare = shots == Shots::kMany ? io_uring_prep_multishot_accept : io_uring_prep_accept;
    prepare(entry, fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  });
}

void Ring::recv(Operation& operation, int fd, Shots shots) {
  start(&operation, [&](io_uring_sqe* entry) {
    (shots == Shots::kMany ? io_uring_prep_recv_multishot : io_uring_prep_recv)(entry, fd, nullptr, 0, 0);
    entry->flags |= IOSQE_BUFFER_SELECT;
    entry->buf_group = kBufferGroup;
  });
}

void Ring::poll(Operation& operation, int fd, uint32_t events, Shots shots) {
  start(&operation, [&](io_uring_sqe* entry) {
    (shots == Shots::kMany ? io_uring_prep_poll_multishot : io_uring_prep_poll_add)(entry, fd, events);
  });
}

void Ring::send(Operation& operation, int fd, const iovec& bytes) {
  start(&operation,
        [&](io_uring_sqe* entry) { io_uring_prep_send(entry, fd, bytes.iov_base, bytes.iov_len, MSG_NOSIGNAL); });
}

void Ring::sendmsg(Operation& operation, int fd, const msghdr& header) {
  start(&operation, [&](io_uring_sqe* entry) { io_uring_prep_sendmsg(entry, fd, &header, MSG_NOSIGNAL); });
}

void Ring::splice(Operation& operation, int from, int64_t offset, int to, int32_t count) {
  start(&operation, [&](io_uring_sqe* entry) { io_uring_prep_splice(entry, from, offset, to, -1, count, 0); });
}

void Ring::cancel(Operation& operation) {
  if (!operation.inFlight_) return;
  start(nullptr, [&](io_uring_sqe* entry) { io_uring_prep_cancel(entry, &operation, 0); });
}

void Ring::cancelAndWait(std::initializer_list<Operation*> operations) {
  // A cancellation can miss a request that the kernel is just moving, so it is repeated.
  while (std::ranges::any_of(operations, &Operation::isInFlight)) {
    for (Operation* operation : operations) cancel(*operation);
    enter(Duration());
    if (std::ranges::any_of(operations, &Operation::isInFlight)) enter(std::chrono::milliseconds(1));
  }
}

void Ring::enter(Duration timeout) {
  io_uring& ring = native_->ring;
  int result = 0;
  if (timeout.count() == 0) {
    result = io_uring_submit_and_get_events(&ring);
  } else if (timeout == Duration::max()) {
    result = io_uring_submit_and_wait(&ring, 1);
  } else {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(std::chrono::nanoseconds(timeout));
    __kernel_timespec time{.tv_sec = seconds.count(), .tv_nsec = (timeout - seconds).count()};
    io_uring_cqe* first = nullptr;
    result = io_uring_submit_and_wait_timeout(&ring, &first, 1, &time, nullptr);
  }
  if (!isPassing(result)) throw IOException("io_uring_enter()", {-result, std::generic_category()});
  reap();
}

// What overflowed the completion queue waits in the kernel, in order, and ends the next enter() at once.
void Ring::reap() {
  Native& native = *native_;
  const auto oldest = [&queue = native.ring.cq] { return &queue.cqes[*queue.khead & queue.ring_mask]; };
  for (unsigned left = io_uring_cq_ready(&native.ring); left > 0; --left) {
    const io_uring_cqe completion = *oldest();
    io_uring_cq_advance(&native.ring, 1);
    if (left > 1) __builtin_prefetch(io_uring_cqe_get_data(oldest()));
    auto* operation = static_cast<Operation*>(io_uring_cqe_get_data(&completion));
    if (operation == nullptr) continue;
    operation->inFlight_ = (completion.flags & IORING_CQE_F_MORE) != 0;
    if ((completion.flags & IORING_CQE_F_BUFFER) == 0) {
      operation->owner_.record(*operation, completion.res, nullptr);
      continue;
    }
    const auto id = static_cast<uint16_t>(completion.flags >> IORING_CQE_BUFFER_SHIFT);
    ByteBuf received = native.take(id, std::max(completion.res, 0));
    native.provide(id, 0);
    io_uring_buf_ring_advance(native.provided, 1);
    operation->owner_.record(*operation, completion.res, completion.res > 0 ? &received : nullptr);
  }
}

}  // namespace netty::internal
