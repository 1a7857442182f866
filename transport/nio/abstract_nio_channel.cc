#include "netty_cpp/transport/nio/abstract_nio_channel.h"

#include "netty_cpp/transport/nio/nio_event_loop.h"

namespace netty {

AbstractNioChannel::AbstractNioChannel(Ref<Channel> parent, internal::Socket socket, int32_t readOp, Framing framing)
    : AbstractChannel(std::move(parent), framing), socket_(std::move(socket)), readOp_(static_cast<uint8_t>(readOp)) {}

bool AbstractNioChannel::isCompatible(EventLoop& loop) const { return loop.is<NioEventLoop>(); }

void AbstractNioChannel::doRegister() {
  // A read that was asked for on the previous loop, or between the two, still stands.
  const int32_t ops = isActive() && readPending_ ? readOp_ : 0;
  const int32_t likelyOps = isActive() && isAutoReading() ? readOp_ : ops;
  key_ = eventLoop().as<NioEventLoop>()->addKey(socket_.fd(), ops, likelyOps);
  key_->channel_ = this;
}

void AbstractNioChannel::doDeregister() {
  if (!key_) return;
  key_->cancel();
  std::exchange(key_, nullptr)->channel_ = nullptr;
}

void AbstractNioChannel::doClose() {
  if (key_) key_->cancel();
  socket_.close();
}

void AbstractNioChannel::reopen() {
  doDeregister();
  socket_.reopen();
  if (isRegistered()) doRegister();
}

void AbstractNioChannel::activate(SocketAddress local, SocketAddress remote) {
  setAddresses(std::move(local), std::move(remote));
  active_.store(true, std::memory_order_relaxed);
  if (readPending_) setInterest(readOp_, true);
}

[[gnu::hot]] void AbstractNioChannel::setInterest(int32_t op, bool wanted) {
  if (key_ && hasInterest(op) != wanted) key_->interestOps(key_->interestOps() ^ op);
}

void AbstractNioChannel::awaitWritable() {
  setInterest(SelectionKey::kOpWrite, true);
  unsafe().awaitWritable();
}

[[gnu::hot]] void AbstractNioChannel::doBeginRead() {
  readPending_ = true;
  // A socket that is not connected yet counts as hung up, and would be ready for ever.
  if (active_.load(std::memory_order_relaxed)) setInterest(readOp_, true);
}

bool AbstractNioChannel::doClearReadPending() {
  setInterest(readOp_, false);
  return std::exchange(readPending_, false);
}

[[gnu::hot]] void AbstractNioChannel::endReadRound() {
  if (!readPending_ && !isAutoReading()) setInterest(readOp_, false);
}

[[gnu::hot]] void AbstractNioChannel::processReadyOps(int32_t readyOps, bool hasError) {
  if ((readyOps & SelectionKey::kOpConnect) != 0) {
    setInterest(SelectionKey::kOpConnect, false);
    connectReady();
  }
  // Before reading, since it frees memory.
  if ((readyOps & SelectionKey::kOpWrite) != 0) {
    setInterest(SelectionKey::kOpWrite, false);
    unsafe().forceFlush();
  }
  if (!isActive()) return;
  if (!hasInterest(readOp_)) {
    if (hasError) errorReady();
  } else if ((readyOps & readOp_) != 0 || readyOps == 0) {
    readReady();
  }
}

}  // namespace netty
