// AbstractIoUringChannel, a socket that an IoUringEventLoop serves, and its reading. What the kernel delivers is parked
// until the handlers want it; while anything is parked, nothing more is asked for.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/io_uring/internal/ring.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal {

class IoUringEventLoop;

class AbstractIoUringChannel : public AbstractChannel, protected Operation::Owner {
 public:
  bool isOpen() const final { return socket_.isOpen(); }
  bool isActive() const final { return active_.load(std::memory_order_relaxed) && isOpen(); }

 protected:
  AbstractIoUringChannel(Ref<Channel> parent, Socket socket, Framing framing);
  ~AbstractIoUringChannel() override;

  Socket& socket() { return socket_; }
  // Null unless the channel is registered and open.
  Ring* ring() const;
  void activate(SocketAddress local, SocketAddress remote);
  // Has serve() called on the loop's next turn.
  void serveSoon();

  Operation& readOperation() { return read_; }
  bool isReading() const { return reading_; }
  bool hasParked() const { return firstParked_ != nullptr; }
  // False if there is no memory for it.
  template <class T>
  bool park(T&& item) noexcept {
    try {
      parkMessage(std::forward<T>(item));
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }
  void dropParked();
  // Fires parked messages, as many as one round and the turn's budget allow. The caller ends the round.
  void fireParked();
  // Fires all of them, whether or not the handlers want to read.
  void fireAllParked();
  void readServed() { readPending_ = false; }

  // Tells the handlers what has been recorded, and starts or stops reading to match what they then want.
  virtual void serve();
  // One round of reads, if there is anything for one.
  virtual bool readRound() = 0;
  virtual void startRead(Ring& ring, Ring::Shots shots) = 0;
  virtual Message unpack(Message parked) { return parked; }
  // Takes every operation off the ring.
  virtual void endOperations(Ring& ring) { ring.end({&read_}); }
  // Leaves the ring, and gives the descriptor.
  FileDescriptor detach();

  bool isCompatible(EventLoop& loop) const override;
  void doRegister() override;
  void doDeregister() override;
  void doClose() override;
  void doBeginRead() override;
  bool doClearReadPending() override;

 private:
  friend class IoUringEventLoop;

  struct Parked : Pooled {
    Message msg;
    std::unique_ptr<Parked> next;
  };

  void parkMessage(Message msg);
  Message takeParked();
  // Adds a parked message to the count of the channel's loop, or with a `sign` of -1 takes it off.
  void countParked(const Message& msg, int32_t sign);
  void countAllParked(int32_t sign);

  Socket socket_;
  IoUringEventLoop* loop_ = nullptr;
  Operation read_{*this};
  std::unique_ptr<Parked> firstParked_;
  Parked* lastParked_ = nullptr;
  TurnBudget budget_;
  int32_t placeInReady_ = -1;
  std::atomic<bool> active_ = false;
  bool readPending_ = false;  // A read() that no channelRead() has answered yet.
  bool reading_ = false;      // That, or autoRead carrying on after one.
};

}  // namespace netty::internal
