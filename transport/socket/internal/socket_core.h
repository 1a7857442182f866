// SocketCore, what every channel over a socket does, whichever reactor serves it. StreamCore, ListenerCore and
// DatagramCore derive from it.
//
// A core never waits. It keeps a set of things that it is waiting for, and a reactor derives from the core to do the
// waiting: the reactor hears of each change in interestsChanged(), and calls serveReady() when the wait is over. The
// reactor also supplies isCompatible(), doRegister() and doDeregister(). Closing calls doDeregister() first, which must
// tolerate that for a channel that has no loop.
//
// The protected members are for the channel's loop. Serving a channel runs its handlers, which may close it.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal {

// What a socket can wait for.
enum Interest : uint8_t {
  kInput = 1,       // Bytes, a datagram, or a connection to accept.
  kRoom = 4,        // Room to write.
  kConnection = 8,  // The answer to a connect.
};

class SocketCore : public AbstractChannel {
 public:
  bool isOpen() const final { return socket_.isOpen(); }
  bool isActive() const final { return active_.load(std::memory_order_acquire) && isOpen(); }

 protected:
  // What one read has found out about the next.
  enum class Input : uint8_t { kMayHaveMore, kDrained, kEnded };

  SocketCore(Socket socket, Framing framing);
  // For a connection that `parent` has accepted, which is active from the start.
  SocketCore(Channel& parent, AcceptedSocket accepted);

  Socket& socket() { return socket_; }

  // Between the core and its reactor.
  uint8_t interests() const { return interests_; }
  bool waitsFor(Interest interest) const { return (interests_ & interest) != 0; }
  // Also called when the channel becomes active. It must run no user code.
  virtual void interestsChanged() = 0;
  // `ready` holds the interests whose wait is over. `hasError` says that the socket has a pending error.
  void serveReady(uint8_t ready, bool hasError);
  // The handle that sizes and counts the reads of a round.
  virtual RecvByteBufAllocator::Handle& recvHandle() { return unsafe().recvBufAllocHandle(); }

  // For the three cores.
  void setInterest(Interest interest, bool wanted);
  // Makes isActive() true, and starts a read that was asked for before.
  void activate(SocketAddress local, SocketAddress remote);
  // Holds flushes back until the socket has room.
  void awaitRoom();
  // Answers the pending read with a message.
  void deliver(Message&& msg) {
    readPending_ = false;
    pipeline().fireChannelRead(std::move(msg));
  }

  // Does one round: readOnce() for as long as the channel wants more, and then channelReadComplete().
  virtual void readReady();
  // Reads once, and delivers what has come. To report an error, it sets `failure`, which ends the round.
  virtual Input readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) = 0;
  // These two come after the round's channelReadComplete(). By default a failure leaves the channel open.
  virtual void inputFailed(const Throwable& cause);
  virtual void inputEnded() {}
  // The connect that doConnect() left under way has its answer.
  virtual void connectReady() {}
  // The socket has an error that no read or write is waiting to find.
  virtual void errorReady() {}

  void doClose() override;
  void doBeginRead() override;
  bool doClearReadPending() override;

 private:
  // The flags lie in the socket's padding.
  [[no_unique_address]] Socket socket_;
  std::atomic<bool> active_ = false;
  uint8_t interests_ = 0;
  bool readPending_ = false;  // A read() has not been answered by a channelRead() yet.
};

}  // namespace netty::internal
