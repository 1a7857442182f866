#include "netty_cpp/transport/local/internal/abstract_local_channel.h"

#include <cassert>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/single_thread_event_loop.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

AbstractLocalChannel::AbstractLocalChannel(Ref<Channel> parent, Ref<LocalInbox> inbox)
    : AbstractChannel(std::move(parent)), inbox_(std::move(inbox)) {}

LocalAddress AbstractLocalChannel::asLocal(const SocketAddress& address) {
  if (std::optional<LocalAddress> local = address.as<LocalAddress>()) return *local;
  throw UnsupportedAddressTypeException(fmt::format("{} is not a LocalAddress", address));
}

void AbstractLocalChannel::bindTo(const SocketAddress& address, Ref<LocalInbox> serverInbox) {
  if (localAddress()) throw ChannelException(fmt::format("the channel is bound to {} already", localAddress()));
  bound_ = LocalInbox::bind(asLocal(address), std::move(serverInbox));
  setAddresses(*bound_, {});
}

bool AbstractLocalChannel::isCompatible(EventLoop& loop) const { return loop.is<SingleThreadEventLoop>(); }

void AbstractLocalChannel::doClose() {
  state_ = State::kClosed;
  // The address is given up only once, because another channel may have bound it by the time of a second call.
  if (const std::optional<LocalAddress> address = std::exchange(bound_, std::nullopt)) LocalInbox::unbind(*address);
  inbox_->close();
}

void AbstractLocalChannel::doBeginRead() {
  assert(eventLoop().inEventLoop());
  if (!std::exchange(readPending_, true)) inbox_->notifyUnlessIdle();
}

void AbstractLocalChannel::inboxChanged() {
  assert(eventLoop().inEventLoop());
  if (!isActive() || !readPending_) return;
  int32_t count = 0;
  while (Message msg = inbox_->pop()) {
    readPending_ = false;
    pipeline().fireChannelRead(unpack(std::move(msg)));
    if (++count >= config_.getMaxMessagesPerRead() || !isAutoReading()) break;
  }
  if (count == 0) return;
  // As on a socket, autoRead goes on even if a handler holds back the read() that follows this event.
  if (isAutoReading()) doBeginRead();
  pipeline().fireChannelReadComplete();
}

}  // namespace netty::internal
