// AbstractNioChannel, a socket that a NioEventLoop serves. The protected members are for its loop.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/nio/selection_key.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty {

class AbstractNioChannel : public AbstractChannel {
 public:
  bool isOpen() const final { return socket_.isOpen(); }
  bool isActive() const final { return active_.load(std::memory_order_relaxed) && isOpen(); }

 protected:
  // `readOp` is SelectionKey::kOpRead or kOpAccept.
  AbstractNioChannel(Ref<Channel> parent, internal::Socket socket, int32_t readOp, Framing framing);

  internal::Socket& socket() { return socket_; }
  // Null unless registered.
  SelectionKey* selectionKey() const { return key_.get(); }
  // Makes isActive() true, and starts a read that was asked for before.
  void activate(SocketAddress local, SocketAddress remote);
  // Replaces the socket with a new one that has the same options.
  void reopen();
  void setInterest(int32_t op, bool wanted);
  bool hasInterest(int32_t op) const { return key_ && (key_->interestOps() & op) != 0; }
  // Holds back flushes until the socket has room.
  void awaitWritable();

  // A round of reads calls the first before each channelRead(), and the second as it ends. If no handler has asked for
  // more in between and autoRead is off, reading stops.
  void readServed() { readPending_ = false; }
  void endReadRound();

  // One round of reads.
  virtual void readReady() = 0;
  // The socket of a connect that doConnect() left under way has its answer.
  virtual void connectReady() {}
  // The socket has an error that no read or write is waiting to find.
  virtual void errorReady() {}

  bool isCompatible(EventLoop& loop) const override;
  void doRegister() override;
  void doDeregister() override;
  void doClose() override;
  void doBeginRead() override;
  bool doClearReadPending() override;

 private:
  friend class NioEventLoop;

  void processReadyOps(int32_t readyOps, bool hasError);

  internal::Socket socket_;
  Ref<SelectionKey> key_;
  const uint8_t readOp_;
  bool readPending_ = false;
  std::atomic<bool> active_ = false;
};

}  // namespace netty
