#include "netty_cpp/transport/local/local_channel.h"

#include <cassert>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

ConnectException refusal(const SocketAddress& address) {
  return {fmt::format("connect({})", address), std::make_error_code(std::errc::connection_refused)};
}

}  // namespace

internal::LocalConnectRequest::~LocalConnectRequest() {
  if (clientInbox) clientInbox->markEnded();
}

LocalChannel::LocalChannel(Channel& parent, internal::LocalConnectRequest& request)
    : AbstractLocalChannel(parent, std::move(request.childInbox)), peerInbox_(std::move(request.clientInbox)) {
  setAddresses(parent.localAddress(), request.clientAddress);
  activate();
}

void LocalChannel::doRegister() {
  assert(eventLoop().inEventLoop());
  AbstractLocalChannel::doRegister();
  if (parent()) peerInbox_->markAccepted();
}

bool LocalChannel::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  assert(eventLoop().inEventLoop());
  if (isActive()) throw AlreadyConnectedException("the channel is connected already");
  const Ref<internal::LocalInbox> server = internal::LocalInbox::findServer(asLocal(remoteAddress));
  if (!server) throw refusal(remoteAddress);
  if (localAddress || !this->localAddress()) doBind(localAddress ? localAddress : LocalAddress::any());

  Ref<internal::LocalConnectRequest> request = make<internal::LocalConnectRequest>();
  request->clientInbox = inbox();
  request->childInbox = peerInbox_ = make<internal::LocalInbox>();
  request->clientAddress = this->localAddress();
  connectingTo_ = remoteAddress;
  Message msg = std::move(request);
  if (!server->push(msg)) throw refusal(remoteAddress);
  return false;
}

void LocalChannel::inboxChanged() {
  if (connectingTo_) {
    const internal::LocalInbox::Status status = inbox().status();
    if (!status.accepted && !status.ended) return;
    const SocketAddress remote = std::exchange(connectingTo_, {});
    if (!status.accepted) return unsafe().finishConnect(refusal(remote));
    setAddresses(localAddress(), remote);
    activate();
    unsafe().finishConnect({});
  }
  if (std::exchange(awaitsRoom_, false)) unsafe().forceFlush();
  AbstractLocalChannel::inboxChanged();
  // A handler that has paused reading may still hold input.
  const internal::LocalInbox::Status status = inbox().status();
  if (status.ended && status.isEmpty && !isReadPaused()) unsafe().close(voidPromise());
}

void LocalChannel::doClose() {
  AbstractLocalChannel::doClose();
  if (peerInbox_) std::exchange(peerInbox_, nullptr)->markEnded();
}

Throwable LocalChannel::doWrite(ChannelOutboundBuffer& in) {
  assert(eventLoop().inEventLoop());
  while (Message* msg = in.current()) {
    if (!finishingWrites_ && peerInbox_->isFullFor(inbox())) {
      awaitsRoom_ = true;
      unsafe().awaitWritable();
      break;
    }
    if (peerInbox_->push(*msg)) {
      in.remove();
    } else {
      in.remove(ClosedChannelException("the peer has closed the channel"));
    }
  }
  return {};
}

void LocalChannel::doFinishWrites() {
  if (!std::exchange(awaitsRoom_, false)) return;
  finishingWrites_ = true;
  unsafe().forceFlush();
  finishingWrites_ = false;
}

}  // namespace netty
