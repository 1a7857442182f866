#include "netty_cpp/transport/io_uring/internal/abstract_io_uring_channel.h"

#include "netty_cpp/transport/io_uring/internal/io_uring_event_loop.h"

namespace netty::internal {
namespace {

int32_t memoryOf(const Message& msg) {
  const auto* bytes = msg.as<ByteBuf>();
  return bytes != nullptr ? bytes->capacity() : 0;
}

}  // namespace

AbstractIoUringChannel::AbstractIoUringChannel(Ref<Channel> parent, Socket socket, Framing framing)
    : AbstractChannel(std::move(parent), framing), socket_(std::move(socket)) {}

AbstractIoUringChannel::~AbstractIoUringChannel() { dropParked(); }

Ring* AbstractIoUringChannel::ring() const { return loop_ != nullptr ? &loop_->ring() : nullptr; }

bool AbstractIoUringChannel::isCompatible(EventLoop& loop) const { return loop.is<IoUringEventLoop>(); }

void AbstractIoUringChannel::doRegister() {
  auto* loop = eventLoop().as<IoUringEventLoop>();
  loop->admit();
  loop_ = loop;
  countAllParked(1);
  serveSoon();
}

void AbstractIoUringChannel::doDeregister() {
  if (loop_ == nullptr) return;
  endOperations(loop_->ring());
  countAllParked(-1);
  std::exchange(loop_, nullptr)->dismiss(*this);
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
  while (isActive() && reading_ && budget_.hasRoom() && readRound()) {
    if (!readPending_ && !isAutoReading()) reading_ = false;
  }
  if (!isActive()) return;
  if (!reading_) {
    ring()->cancel(read_);
  } else if (!budget_.hasRoom()) {
    if (hasParked()) ring()->cancel(read_);
    serveSoon();
  } else if (!read_.isInFlight()) {
    startRead(*ring(), isAutoReading() ? Ring::Shots::kMany : Ring::Shots::kOne);
  }
}

void AbstractIoUringChannel::parkMessage(Message msg) {
  std::unique_ptr<Parked>& link = hasParked() ? lastParked_->next : firstParked_;
  link.reset(new Parked{{}, std::move(msg), nullptr});
  lastParked_ = link.get();
  countParked(link->msg, 1);
}

Message AbstractIoUringChannel::takeParked() {
  const std::unique_ptr<Parked> first = std::move(firstParked_);
  firstParked_ = std::move(first->next);
  countParked(first->msg, -1);
  return std::move(first->msg);
}

void AbstractIoUringChannel::countParked(const Message& msg, int32_t sign) {
  if (loop_ != nullptr) loop_->ring().buffers().addParked(int64_t{sign} * memoryOf(msg));
}

void AbstractIoUringChannel::countAllParked(int32_t sign) {
  for (const Parked* each = firstParked_.get(); each != nullptr; each = each->next.get()) countParked(each->msg, sign);
}

void AbstractIoUringChannel::dropParked() {
  while (hasParked()) takeParked();
}

void AbstractIoUringChannel::fireAllParked() {
  while (hasParked()) pipeline().fireChannelRead(unpack(takeParked()));
}

void AbstractIoUringChannel::fireParked() {
  const ChannelConfig& settings = config();
  for (int32_t left = settings.getMaxMessagesPerRead(); hasParked() && left > 0 && budget_.hasRoom(); --left) {
    readServed();
    budget_.spend(memoryOf(firstParked_->msg));
    pipeline().fireChannelRead(unpack(takeParked()));
    if (!settings.isAutoReading()) return;
  }
}

}  // namespace netty::internal
