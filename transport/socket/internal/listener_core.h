// ListenerCore, a listening TCP or Unix domain socket on any reactor. See SocketCore for what a reactor adds.
#pragma once

#include "netty_cpp/transport/server_channel.h"
#include "netty_cpp/transport/socket/internal/socket_core.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"
#include "netty_cpp/transport/unix/internal/socket_file.h"

namespace netty::internal {

class ListenerCore : public SocketCore, public virtual ServerChannel {
 public:
  ServerSocketChannelConfig& config() override = 0;
  void acceptBacklog() final;

 protected:
  explicit ListenerCore(Socket socket) : SocketCore(std::move(socket), Framing::kMessages) {}

  virtual Ref<Channel> newChild(AcceptedSocket accepted) = 0;

 private:
  // Accepts and delivers one connection. Gives what accept() gave.
  int acceptOnce(Throwable& failure);

  void readReady() final;
  Input readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) final;
  void inputFailed(const Throwable& cause) final;

  void doBind(const SocketAddress& localAddress) final;
  void doClose() final;
  void filterOutboundMessage(Message& msg) final;
  Throwable doWrite(ChannelOutboundBuffer& in) final { return {}; }

  SocketFile file_;
};

}  // namespace netty::internal
