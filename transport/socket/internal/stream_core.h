// StreamCore, a TCP or Unix domain connection on any reactor: connecting, reading, writing and half-closure. See
// SocketCore for what a reactor adds.
//
// By default the core makes the system calls itself. A reactor that submits them instead overrides receive() and
// doWrite().
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/transport/socket/duplex_channel.h"
#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {

class StreamCore : public SocketCore, public virtual DuplexChannel {
 public:
  bool isInputShutdown() const final { return inputShutdown() || !isActive(); }

 protected:
  struct Received {
    int64_t result;  // How many bytes, 0 at the end of the stream, or a negative errno.
    bool mayHaveMore = false;
  };

  explicit StreamCore(Socket socket) : SocketCore(std::move(socket), Framing::kByteStream) {}
  StreamCore(Channel& parent, AcceptedSocket accepted) : SocketCore(parent, std::move(accepted)) {}

  // Takes the next bytes from the socket, and delivers them.
  virtual Received receive(RecvByteBufAllocator::Handle& handle);
  // The same for one byte of a domain socket. If descriptors came with the byte, they are delivered in its place.
  Received receiveDescriptors();
  bool inputShutdown() const { return input_.load(std::memory_order_relaxed) != InputState::kOpen; }
  // Reports an error of the socket's to the handlers, and closes the channel.
  void inputFailedWith(int error);

  void readReady() final;
  void connectReady() final;
  void errorReady() final;

  void doShutdownInput() override;
  void doShutdownOutput() override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;

 private:
  // With half-closure, a round of reads ends with an event at each of the two steps.
  enum class InputState : uint8_t { kOpen, kShutDown, kComplete };

  Input readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) final;
  void inputFailed(const Throwable& cause) final;
  void inputEnded() final;

  void doBind(const SocketAddress& localAddress) final;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) final;
  bool doResetConnect() final;
  AnyRunnable prepareToClose() final;
  void filterOutboundMessage(Message& msg) final;

  std::atomic<InputState> input_ = InputState::kOpen;
};

}  // namespace netty::internal
