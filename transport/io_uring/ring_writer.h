// RingWriter sends the front of an outbound queue through a Ring, one operation at a time. The kernel reads the
// queue's own buffers, so nothing may be removed from it while the operation is in flight.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/io_uring/ring.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty::internal {

class RingWriter {
 public:
  explicit RingWriter(Operation::Owner& owner);
  ~RingWriter();

  Operation& operation() { return operation_; }
  // `in` must have a flushed message. Throws IOException if a file region needs a pipe and there is none to be had.
  void start(Ring& ring, int fd, ChannelOutboundBuffer& in);

  void record(int32_t result);
  bool hasResult() const { return hasResult_; }
  // Removes what was sent, which runs listeners, or gives the failure.
  Throwable applyResult(Channel& channel, ChannelOutboundBuffer& in);

  // Forgets a result, and the part of a file that is on its way. The operation must not be in flight.
  void reset();

 private:
  // A file goes into a pipe, and from there into the socket.
  enum class Step : uint8_t { kSend, kFillPipe, kDrainPipe, kAwaitRoom };
  struct Gathered;
  struct Pipe;

  void startSend(Ring& ring, int fd, ChannelOutboundBuffer& in);
  void startSplice(Ring& ring, int fd, const FileRegion& region);

  Operation operation_;
  std::unique_ptr<Gathered> gathered_;
  std::unique_ptr<Pipe> pipe_;
  int32_t result_ = 0;
  Step step_ = Step::kSend;
  bool hasResult_ = false;
  bool socketFull_ = false;
};

}  // namespace netty::internal
