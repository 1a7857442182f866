#include "netty_cpp/transport/io_uring/internal/ring.h"

#include <liburing.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr uint16_t kBufferGroup = 0;
constexpr int kSendFlags = MSG_NOSIGNAL | MSG_DONTWAIT;

void check(int result, std::string_view call) {
  if (result >= 0) return;
  const IOException cause(call, {-result, std::generic_category()});
  std::string what = fmt::format("io_uring is not available: {}", cause.what());
  if (rlimit limit{}; result == -ENOMEM && getrlimit(RLIMIT_MEMLOCK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    what += fmt::format("; Linux may count all the rings of a user against RLIMIT_MEMLOCK (ulimit -l), which is {} KiB",
                        limit.rlim_cur / 1024);
  }
  throw ChannelException(what, cause);
}

// Failures of io_uring_enter() that mean only "reap and come again".
bool isPassing(int result) {
  return result >= 0 || result == -ETIME || result == -EINTR || result == -EBUSY || result == -EAGAIN;
}

}  // namespace

struct Ring::Native {
  ~Native() {
    if (isOpen) io_uring_queue_exit(&ring);
  }

  io_uring ring{};
  bool isOpen = false;
};

Ring::Ring(const IoUringIoHandlerConfig& config)
    : buffers_(config.bufferCount, config.bufferSize), native_(std::make_unique<Native>()) {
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

  io_uring_buf_reg registration{};
  registration.ring_addr = reinterpret_cast<uintptr_t>(buffers_.table());
  registration.ring_entries = config.bufferCount;
  registration.bgid = kBufferGroup;
  check(io_uring_register_buf_ring(&native.ring, &registration, 0), "io_uring_register(IORING_REGISTER_PBUF_RING)");
}

// The kernel looks a descriptor up only when it gets to the request, and by then the number must not be another file's.
// The loop has ended, so this wait holds up no channel.
Ring::~Ring() {
  try {
    while (firstAbandoned_) enter(Duration::max());
  } catch (const IOException&) {
    // A ring that cannot be entered is closed at once, which cancels its requests.
  }
}

void Ring::enable() {
  check(io_uring_register(native_->ring.ring_fd, IORING_REGISTER_ENABLE_RINGS, nullptr, 0),
        "io_uring_register(IORING_REGISTER_ENABLE_RINGS)");
}

template <class Prepare>
void Ring::start(Operation* operation, Prepare prepare) {
  io_uring_sqe* entry = nullptr;
  while ((entry = io_uring_get_sqe(&native_->ring)) == nullptr) enter(Duration());
  prepare(entry);
  io_uring_sqe_set_data(entry, operation);
  if (operation == nullptr) return;
  operation->position_ = native_->ring.sq.sqe_tail - 1;
  operation->inFlight_ = true;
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
        [&](io_uring_sqe* entry) { io_uring_prep_send(entry, fd, bytes.iov_base, bytes.iov_len, kSendFlags); });
}

void Ring::sendmsg(Operation& operation, int fd, const msghdr& header) {
  start(&operation, [&](io_uring_sqe* entry) { io_uring_prep_sendmsg(entry, fd, &header, kSendFlags); });
}

void Ring::splice(Operation& operation, int file, int64_t offset, int pipe, int32_t count) {
  start(&operation, [&](io_uring_sqe* entry) { io_uring_prep_splice(entry, file, offset, pipe, -1, count, 0); });
}

void Ring::cancel(Operation& operation) {
  if (!operation.inFlight_) return;
  start(nullptr, [&](io_uring_sqe* entry) { io_uring_prep_cancel(entry, &operation, 0); });
}

// The kernel reads the submission queue only inside enter(), so until then a request can be turned into a no-op.
void Ring::withdraw(Operation& operation) {
  const io_uring_sq& queue = native_->ring.sq;
  if (!operation.inFlight_ || operation.position_ - *queue.khead >= queue.sqe_tail - *queue.khead) return;
  io_uring_sqe& entry = queue.sqes[operation.position_ & queue.ring_mask];
  if (entry.user_data != reinterpret_cast<uintptr_t>(&operation)) return;  // The positions have wrapped around.
  std::memset(&entry, 0, sizeof entry);
  entry.opcode = IORING_OP_NOP;
  operation.inFlight_ = false;
}

void Ring::end(std::initializer_list<Operation*> operations) {
  for (Operation* operation : operations) withdraw(*operation);
  // A cancellation can miss a request that the kernel is just moving, and its result can be behind many others.
  while (std::ranges::any_of(operations, &Operation::isInFlight)) {
    for (Operation* operation : operations) cancel(*operation);
    enter(Duration());
  }
}

void Ring::abandon(std::unique_ptr<BackgroundOperation> background) {
  Operation& operation = background->operation();
  withdraw(operation);
  background->markAbandoned();
  cancel(operation);
  if (!operation.inFlight_) return;
  background->nextAbandoned() = std::move(firstAbandoned_);
  firstAbandoned_ = std::move(background);
}

void Ring::destroyEndedBackground() {
  for (std::unique_ptr<BackgroundOperation>* link = &firstAbandoned_; *link != nullptr;) {
    if ((*link)->operation().inFlight_) {
      link = &(*link)->nextAbandoned();
    } else {
      *link = std::move((*link)->nextAbandoned());
    }
  }
}

void Ring::enter(Duration timeout) {
  buffers_.replenish();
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
  destroyEndedBackground();
}

// What overflowed the completion queue waits in the kernel, in order, and ends the next enter() at once.
void Ring::reap() {
  Native& native = *native_;
  const auto oldest = [&queue = native.ring.cq] { return &queue.cqes[*queue.khead & queue.ring_mask]; };
  // io_uring_cq_ready() acquires the kernel's tail, and only this thread writes the head, so plain reads are enough.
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
    ByteBuf received = buffers_.take(id, std::max(completion.res, 0));
    operation->owner_.record(*operation, completion.res, completion.res > 0 ? &received : nullptr);
  }
}

}  // namespace netty::internal
