// RingWriter sends the front of an outbound queue for a channel on a Ring, one step at a time. For the loop's thread.
//
// A short queue goes as a request on the ring, which the loop submits together with those of its other channels. A
// queue that has grown goes at once by a system call, so that it reaches the water marks and the limit only when the
// socket is full. Whatever takes the queue runs listeners, which may write, flush or close.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/io_uring/internal/ring.h"
#include "netty_cpp/transport/socket/internal/stream_writer.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal {

class FilePipe;

class RingWriter {
 public:
  // `owner` must pass the results that it does not know to record().
  explicit RingWriter(Operation::Owner& owner);
  ~RingWriter();

  // Sends what it can, and leaves a request on the ring that will give a result if there is more to send.
  Throwable write(Ring& ring, Channel& channel, Socket& socket, ChannelOutboundBuffer& in);
  // Sends what the socket has room for, and leaves nothing on the ring. `ring` is null if the channel has none.
  Throwable writeNow(Ring* ring, Channel& channel, Socket& socket, ChannelOutboundBuffer& in);

  void record(Operation& operation, int32_t result) noexcept;
  // Whether write() is due.
  bool hasResult() const { return hasResult_; }
  bool isIdle() const { return !hasResult_ && !operation_.isInFlight() && !pipe_; }

  // Takes everything off the ring, and keeps the result of a send that has happened.
  void leave(Ring& ring);

 private:
  enum class Step : uint8_t { kSend, kAwaitRoom };
  struct Gathered;

  bool isSending() const { return step_ == Step::kSend && operation_.isInFlight(); }
  WriteOutcome applyResult(Channel& channel, ChannelOutboundBuffer& in);
  void startSend(Ring& ring, int fd, ChannelOutboundBuffer& in);
  void startGatheredSend(Ring& ring, int fd, ChannelOutboundBuffer& in);
  WriteOutcome emptyPipe(Channel& channel, int fd, ChannelOutboundBuffer& in, FileRegion& region);
  void awaitRoom(Ring& ring, int fd);

  Operation operation_;
  std::unique_ptr<Gathered> gathered_;
  std::unique_ptr<FilePipe> pipe_;
  int32_t result_ = 0;
  Step step_ = Step::kSend;
  bool hasResult_ = false;
  bool hasSent_ = false;  // Whether result_ has yet to be applied to the queue.
  bool peerHasShutDown_ = false;
};

}  // namespace netty::internal
