// Ring, one io_uring with its provided buffers. It keeps liburing out of every other file.
//
// Any thread may make it; after enable(), only that thread may use it. Starting an operation only queues it, and the
// next enter() submits them all. No call here runs user code.
#pragma once

#include <sys/socket.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "netty_cpp/buffer/byte_buf.h"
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
    virtual void record(Operation& operation, int32_t result, ByteBuf* received) = 0;

   protected:
    ~Owner() = default;
  };

  explicit Operation(Owner& owner) : owner_(owner) {}
  Operation(const Operation&) = delete;

  bool isInFlight() const { return inFlight_; }

 private:
  friend class Ring;

  Owner& owner_;
  bool inFlight_ = false;
};

class Ring {
 public:
  // Whether an operation goes on giving results until it is cancelled or fails.
  enum class Shots : uint8_t { kOne, kMany };

  // Throws ChannelException.
  explicit Ring(const IoUringIoHandlerConfig& config);
  ~Ring();
  void enable();

  void accept(Operation& operation, int fd, Shots shots);
  // Ends with ENOBUFS if the provided buffers have run out.
  void recv(Operation& operation, int fd, Shots shots);
  // With many shots it reports changes, as an edge-triggered epoll does.
  void poll(Operation& operation, int fd, uint32_t events, Shots shots);
  void send(Operation& operation, int fd, const iovec& bytes);
  void sendmsg(Operation& operation, int fd, const msghdr& header);
  // `offset` is -1 when `from` is a pipe.
  void splice(Operation& operation, int from, int64_t offset, int to, int32_t count);

  // Asks for an early end. Results may still come before it.
  void cancel(Operation& operation);
  // Returns when none of them is in flight, so that the kernel is done with their memory and descriptors.
  void cancelAndWait(std::initializer_list<Operation*> operations);

  // Submits, waits for a result or the timeout, and records every result that has come. Duration::max() is for ever.
  void enter(Duration timeout);

 private:
  struct Native;

  template <class Prepare>
  void start(Operation* operation, Prepare prepare);
  void reap();

  const std::unique_ptr<Native> native_;
};

}  // namespace netty::internal
