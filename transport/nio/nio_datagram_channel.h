// NioDatagramChannel, a UDP socket for a NioEventLoopGroup, made with a Bootstrap. It reads and writes in batches, and
// speaks IPv4 and IPv6. See DatagramChannel, and Channel for ownership and threads.
#pragma once

#include <deque>

#include "netty_cpp/transport/nio/abstract_nio_message_channel.h"
#include "netty_cpp/transport/socket/datagram_channel.h"

namespace netty {

class NioDatagramChannel : public AbstractNioMessageChannel, public DatagramChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  NioDatagramChannel();

  DatagramChannelConfig& config() override { return config_; }

 protected:
  void doBind(const SocketAddress& localAddress) override;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  void doDisconnect() override;
  void doBeginRead() override;
  Message doReadMessage(Throwable& failure) override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;

 private:
  void receiveBatch();
  int sendBatch(ChannelOutboundBuffer& in);

  DatagramChannelConfig config_{*this, socket()};
  std::deque<Message> received_;  // Packets and Throwables from the last batch.
  bool drained_ = false;          // That batch was not full.
  bool readScheduled_ = false;
};

}  // namespace netty
