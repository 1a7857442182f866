#include "netty_cpp/transport/io_uring/abstract_io_uring_channel.h"

#include "netty_cpp/transport/io_uring/io_uring_event_loop.h"

namespace netty::internal {

AbstractIoUringChannel::AbstractIoUringChannel(Ref<Channel> parent, Socket socket, Framing framing)
    : AbstractChannel(std::move(parent), framing), socket_(std::move(socket)) {}

AbstractIoUringChannel::~AbstractIoUringChannel() { dropParked(); }

Ring* AbstractIoUringChannel::ring() const { return loop_ != nullptr ? &loop_->ring() : nullptr; }

bool AbstractIoUringChannel::isCompatible(EventLoop& loop) const { return loop.is<IoUringEventLoop>(); }

void AbstractIoUringChannel::doRegister() {
  loop_ = eventLoop().as<IoUringEventLoop>();
  serveSoon();
}

void AbstractIoUringChannel::doDeregister() {
  if (loop_ == nullptr) return;
  endOperations(loop_->ring());
  std::exchange(loop_, nullptr)->forget(*this);
}

FileDescriptor AbstractIoUringChannel::detach() {
  doDeregister();
  return socket_.detach();
}

void AbstractIoUringChannel::doClose() {
  detach().close();
  dropParked();
}

void AbstractIoUringChannel::activate(SocketAddress local, SocketAddress remote) {
  setAddresses(std::move(local), std::move(remote));
  active_.store(true, std::memory_order_relaxed);
  serveSoon();
}

void AbstractIoUringChannel::serveSoon() {
  if (loop_ != nullptr) loop_->serveSoon(*this);
}

void AbstractIoUringChannel::doBeginRead() {
  readPending_ = true;
  if (!std::exchange(reading_, true)) serveSoon();
}

bool AbstractIoUringChannel::doClearReadPending() {
  if (std::exchange(reading_, false)) serveSoon();
  return std::exchange(readPending_, false);
}

void AbstractIoUringChannel::serve() {
  while (isActive() && reading_ && readRound()) {
    if (!readPending_ && !isAutoReading()) reading_ = false;
  }
  if (!isActive()) return;
  if (!reading_) {
    ring()->cancel(read_);
  } else if (!read_.isInFlight()) {
    startRead(*ring(), isAutoReading() ? Ring::Shots::kMany : Ring::Shots::kOne);
  }
}

void AbstractIoUringChannel::park(Message msg) {
  std::unique_ptr<Parked>& link = hasParked() ? lastParked_->next : firstParked_;
  link.reset(new Parked{{}, std::move(msg), nullptr});
  lastParked_ = link.get();
}

Message AbstractIoUringChannel::takeParked() {
  const std::unique_ptr<Parked> first = std::move(firstParked_);
  firstParked_ = std::move(first->next);
  return std::move(first->msg);
}

void AbstractIoUringChannel::dropParked() {
  while (hasParked()) takeParked();
}

void AbstractIoUringChannel::fireParked() {
  const ChannelConfig& settings = config();
  for (int32_t left = settings.getMaxMessagesPerRead(); hasParked() && left > 0; --left) {
    readServed();
    pipeline().fireChannelRead(unpack(takeParked()));
    if (!settings.isAutoReading()) return;
  }
}

}  // namespace netty::internal
