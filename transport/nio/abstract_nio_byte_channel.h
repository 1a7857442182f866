// AbstractNioByteChannel, a stream socket on a NioEventLoop.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/transport/nio/abstract_nio_channel.h"
#include "netty_cpp/transport/socket/duplex_channel.h"
#include "netty_cpp/transport/unix/internal/stream_writer.h"

namespace netty {

class AbstractNioByteChannel : public AbstractNioChannel, public virtual DuplexChannel {
 protected:
  struct ReadOutcome {
    int64_t result;  // How many bytes, 0 at the end of the stream, or a negative errno.
    bool maybeMoreData = false;
  };

  explicit AbstractNioByteChannel(internal::Socket socket);
  AbstractNioByteChannel(Channel& parent, internal::AcceptedSocket accepted);

  // One system call each. The first calls readServed() and fires what it has read.
  virtual ReadOutcome readOnce(RecvByteBufAllocator::Handle& handle);
  virtual internal::WriteOutcome writeOnce(ChannelOutboundBuffer& in) {
    return internal::writeOnce(*this, socket(), in);
  }

  void doRegister() override;
  void doBind(const SocketAddress& localAddress) override;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  bool doResetConnect() override;
  AnyRunnable prepareToClose() override;
  void doShutdownInput() override { socket().shutdown(SHUT_RD); }
  void doShutdownOutput() override;
  void filterOutboundMessage(Message& msg) override { internal::checkStreamMessage(msg); }
  Throwable doWrite(ChannelOutboundBuffer& in) override;

  void readReady() override;
  void connectReady() override;
  void errorReady() override;

 private:
  std::unique_ptr<SocketAddress> connectingTo_;
};

}  // namespace netty
