// Ring, one io_uring with its provided buffers. It keeps liburing out of every header.
//
// Any thread may make it; after enable(), only that thread may use it. Starting an operation only queues it, and the
// next enter() submits them all. No call here runs user code.
#pragma once

#include <sys/socket.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/transport/io_uring/internal/receive_buffers.h"
#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"
#include "netty_cpp/util/durations.h"

namespace netty::internal {

// One request at a time. It, its descriptors and its memory must stay as they are while it is in flight.
class Operation {
 public:
  class Owner {
   public:
    // May be called from any call into the ring, so it only takes note: it runs no user code and starts nothing.
    // `result` is what the system call would give, or a negative errno. `received` is null but for a recv with data.
    virtual void record(Operation& operation, int32_t result, ByteBuf* received) noexcept = 0;

   protected:
    ~Owner() = default;
  };

  explicit Operation(Owner& owner) : owner_(owner) {}
  Operation(const Operation&) = delete;

  Owner& owner() const { return owner_; }
  bool isInFlight() const { return inFlight_; }

 private:
  friend class Ring;

  Owner& owner_;
  uint32_t position_ = 0;  // Of its request, in the submission queue.
  bool inFlight_ = false;
};

// An operation that runs on one of the kernel's threads, where it may block, together with all that it uses. Nobody
// waits for its end: whoever loses interest gives it to Ring::abandon().
class BackgroundOperation : public Operation::Owner {
 public:
  virtual ~BackgroundOperation() = default;

  Operation& operation() { return operation_; }
  // For Ring::abandon(). Abandoned operations form a list through this link, so abandoning one allocates nothing.
  void markAbandoned() { abandoned_ = true; }
  std::unique_ptr<BackgroundOperation>& nextAbandoned() { return nextAbandoned_; }

 protected:
  bool isAbandoned() const { return abandoned_; }

 private:
  Operation operation_{*this};
  std::unique_ptr<BackgroundOperation> nextAbandoned_;
  bool abandoned_ = false;
};

class Ring {
 public:
  // Whether an operation goes on giving results until it is cancelled or fails.
  enum class Shots : uint8_t { kOne, kMany };

  // Throws ChannelException.
  explicit Ring(const IoUringIoHandlerConfig& config);
  ~Ring();
  void enable();

  ReceiveBuffers& buffers() { return buffers_; }

  // Ends with ENOBUFS if the provided buffers have run out.
  void recv(Operation& operation, int fd, Shots shots);
  // With many shots it reports changes, as an edge-triggered epoll does.
  void poll(Operation& operation, int fd, uint32_t events, Shots shots);
  // These never wait for room, so they end as they are submitted.
  void send(Operation& operation, int fd, const iovec& bytes);
  void sendmsg(Operation& operation, int fd, const msghdr& header);
  // From a file into a pipe, for a BackgroundOperation.
  void splice(Operation& operation, int file, int64_t offset, int pipe, int32_t count);

  // Asks for an early end. Results may still come before it.
  void cancel(Operation& operation);
  // Ends operations on sockets, so that the kernel is done with their memory and descriptors. One that has not been
  // submitted gives no result. This never sleeps: the kernel ends the others inside this thread's calls.
  void end(std::initializer_list<Operation*> operations);
  // Cancels the operation, and destroys it once it has ended.
  void abandon(std::unique_ptr<BackgroundOperation> background);

  // Submits, waits for a result or the timeout, and records every result that has come. Duration::max() is for ever.
  void enter(Duration timeout);

 private:
  template <class Prepare>
  void start(Operation* operation, Prepare prepare);
  void withdraw(Operation& operation);
  void reap();
  void destroyEndedBackground();

  ReceiveBuffers buffers_;
  struct Native;
  const std::unique_ptr<Native> native_;
  std::unique_ptr<BackgroundOperation> firstAbandoned_;
};

}  // namespace netty::internal
