// RingStream puts a TCP StreamCore on an IoUringEventLoop that receives and sends for it.
//
// What the kernel has received is parked until the core reads it. While the core does not read, nothing more is asked
// of the kernel.
#pragma once

#include <cstdint>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/transport/io_uring/internal/parked_input.h"
#include "netty_cpp/transport/io_uring/internal/ring_client.h"
#include "netty_cpp/transport/io_uring/internal/ring_writer.h"
#include "netty_cpp/transport/socket/internal/stream_core.h"

namespace netty::internal {

class RingStream : public OnRing<StreamCore> {
 protected:
  using OnRing::OnRing;

 private:
  // kPoll waits until the socket is readable, because the ring has no buffer to receive into.
  enum class ReadKind : uint8_t { kSingle, kMultishot, kPoll };

  void record(Operation& operation, int32_t result, ByteBuf* received) noexcept final;
  void serve() final;
  void endOperations(Ring& ring) final;

  RecvByteBufAllocator::Handle& recvHandle() final;
  Received receive(RecvByteBufAllocator::Handle& handle) final;
  void doRegister() final;
  void doClose() final;
  void doShutdownInput() final;
  void doShutdownOutput() final;
  Throwable doWrite(ChannelOutboundBuffer& in) final;
  void doFinishWrites() final;

  void awaitConnection();
  bool hasInput();
  void keepReceiving();
  void watchForReset();
  void recordRead(int32_t result, ByteBuf* received) noexcept;
  ByteBuf takeParked();
  void dropParked();

  ParkedInput parked_;
  RingWriter writer_{*this};
  TurnBudget budget_;
  // The flags after each operation lie in its padding, which keeps an idle channel small.
  [[no_unique_address]] Operation read_{*this};
  ReadKind readKind_ = ReadKind::kSingle;
  bool mayBeReadable_ = false;  // The socket is to be read by a system call, since the ring had no buffer for it.
  bool foundNoBuffer_ = false;
  // This polls for the answer to a connect, and later for a hang-up that no read is sure to find.
  [[no_unique_address]] Operation watch_{*this};
  bool watchFired_ = false;
  bool hungUp_ = false;
  bool finishingWrites_ = false;
  int readError_ = 0;  // The error, and the end of the stream, come after whatever is parked.
  bool endOfStream_ = false;
};

}  // namespace netty::internal
