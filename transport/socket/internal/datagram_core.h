// DatagramCore, a UDP socket on any reactor. It reads and writes in batches, and speaks IPv4 and IPv6. See SocketCore
// for what a reactor adds.
#pragma once

#include <deque>
#include <span>

#include "netty_cpp/transport/socket/datagram_channel.h"
#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {

class DatagramBatch;

class DatagramCore : public SocketCore, public DatagramChannel {
 protected:
  DatagramCore();

 private:
  void bindSocket(const SocketAddress& localAddress);
  void receiveBatch(int32_t room);
  void queueReceived(std::span<const std::byte> bytes, int32_t room, const SocketAddress& recipient,
                     SocketAddress sender, Ecn ecn);
  void serveRestOfBatch();
  int sendBatch(ChannelOutboundBuffer& in, bool mayOffload);
  void addToBatch(DatagramBatch& batch, const DatagramPacket& packet, const SocketAddress& peer, bool mayOffload);

  Input readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) final;

  void doBind(const SocketAddress& localAddress) final;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) final;
  void doDisconnect() final;
  void doBeginRead() final;
  void filterOutboundMessage(Message& msg) final;
  Throwable doWrite(ChannelOutboundBuffer& in) final;

  std::deque<Message> received_;  // The packets and Throwables of the last batch that have not been delivered yet.
  int32_t maxSegments_ = 0;       // For one send. It is zero until a write has needed it.
  bool isBoundToOneAddress_ = false;
  bool batchWasFull_ = false;
  bool restIsScheduled_ = false;
};

}  // namespace netty::internal
