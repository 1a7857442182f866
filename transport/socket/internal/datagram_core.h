// DatagramCore, a UDP socket on any reactor. It reads and writes in batches, and speaks IPv4 and IPv6. See SocketCore
// for what a reactor adds.
#pragma once

#include <deque>

#include "netty_cpp/transport/socket/datagram_channel.h"
#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {

class DatagramCore : public SocketCore, public DatagramChannel {
 protected:
  DatagramCore();

 private:
  void bindSocket(const SocketAddress& localAddress);
  void receiveBatch(int32_t room);
  void serveRestOfBatch();
  int sendBatch(ChannelOutboundBuffer& in);

  Input readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) final;

  void doBind(const SocketAddress& localAddress) final;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) final;
  void doDisconnect() final;
  void doBeginRead() final;
  void filterOutboundMessage(Message& msg) final;
  Throwable doWrite(ChannelOutboundBuffer& in) final;

  std::deque<Message> received_;  // The packets and Throwables of the last batch that have not been delivered yet.
  bool isBoundToOneAddress_ = false;
  bool batchWasFull_ = false;
  bool restIsScheduled_ = false;
};

}  // namespace netty::internal
