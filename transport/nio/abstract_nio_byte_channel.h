// AbstractNioByteChannel, a stream socket on a NioEventLoop.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "netty_cpp/transport/nio/abstract_nio_channel.h"
#include "netty_cpp/transport/socket/duplex_channel.h"

namespace netty {

class AbstractNioByteChannel : public AbstractNioChannel, public virtual DuplexChannel {
 public:
  bool isInputShutdown() const final { return inputShutdown_.load(std::memory_order_relaxed) || !isActive(); }

 protected:
  AbstractNioByteChannel(Ref<Channel> parent, internal::Socket socket);

  void doBind(const SocketAddress& localAddress) override;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  AnyRunnable prepareToClose() override;
  void doShutdownInput() override;
  void doShutdownOutput() override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;

  void readReady() override;
  void connectReady() override;
  void errorReady() override;

 private:
  // What a write tried to send, and the bytes sent or a negative errno.
  struct WriteResult {
    int64_t attempted;
    int64_t result;
  };

  void connected(const SocketAddress& requested);
  WriteResult writeOnce(ChannelOutboundBuffer& in);
  int64_t readMessages(RecvByteBufAllocator::Handle& handle);
  void inputEnded();
  void closeAfter(const Throwable& cause);

  std::unique_ptr<SocketAddress> connectingTo_;
  std::atomic<bool> inputShutdown_ = false;
  bool inputComplete_ = false;  // ChannelInputShutdownReadComplete has been fired.
};

}  // namespace netty
