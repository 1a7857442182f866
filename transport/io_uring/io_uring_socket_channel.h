// IoUringSocketChannel, a TCP connection for an io_uring group. See Channel for ownership and threads.
//
// A flush of up to 32 KiB only starts a write, so its future completes on a later turn of the loop. A close first sends
// what is flushed, as far as the socket has room.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/transport/epoll/epoll_channel_config.h"
#include "netty_cpp/transport/io_uring/internal/abstract_io_uring_channel.h"
#include "netty_cpp/transport/io_uring/internal/ring_writer.h"
#include "netty_cpp/transport/socket/socket_channel.h"

namespace netty {

class IoUringSocketChannel final : public internal::AbstractIoUringChannel, public SocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  IoUringSocketChannel();
  // For server channels.
  IoUringSocketChannel(Channel& parent, internal::AcceptedSocket accepted);

  EpollSocketChannelConfig& config() override { return config_; }

 private:
  enum class ReadKind : uint8_t { kSingle, kMultishot, kPoll };

  void doBind(const SocketAddress& localAddress) override;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  bool doResetConnect() override;
  AnyRunnable prepareToClose() override;
  void doShutdownInput() override;
  void doShutdownOutput() override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void doFinishWrites() override;

  void startRead(internal::Ring& ring, internal::Ring::Shots shots) override;
  void record(internal::Operation& operation, int32_t result, ByteBuf* received) noexcept override;
  void endOperations(internal::Ring& ring) override;
  void serve() override;
  bool readRound() override;
  void recordRead(int32_t result, ByteBuf* received) noexcept;
  void receiveNow();
  void serveConnect();
  void watchForReset();

  EpollSocketChannelConfig config_{*this, socket()};
  internal::RingWriter writer_{*this};
  // Polls for the answer to a connect, and later for a hang-up that no read is sure to find.
  // The flags that follow it lie in its padding, which keeps the channel within its size class.
  [[no_unique_address]] internal::Operation watch_{*this};
  bool watchFired_ = false;
  bool hungUp_ = false;
  ReadKind readKind_ = ReadKind::kSingle;
  std::unique_ptr<SocketAddress> connectingTo_;
  int readError_ = 0;  // These two come after whatever is parked.
  bool endOfStream_ = false;
  bool mayBeReadable_ = false;  // The socket is to be read by a system call, since the ring had no buffer for it.
  bool foundNoBuffer_ = false;
  bool finishingWrites_ = false;
};

}  // namespace netty
