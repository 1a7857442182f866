#include "netty_cpp/transport/resolver/dns/internal/name_server_socket.h"

#include <algorithm>
#include <cerrno>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/socket/datagram_packet.h"

namespace netty::internal {

ssize_t NameServerSocket::receive(std::span<std::byte> room) {
  ++receives_;
  if (input_.empty()) {
    reportedFailure_ = static_cast<bool>(failure_);
    errno = failure_ ? ECONNREFUSED : EAGAIN;
    return -1;
  }
  ByteBuf& first = input_.front();
  const size_t count = std::min<size_t>(room.size(), first.readableBytes());
  first.readBytes(MutableBytes(room.data(), count));
  if (!isStream_ || !first.isReadable()) input_.pop_front();
  return static_cast<ssize_t>(count);
}

void NameServerSocket::sync(const DnsSettings& settings, const InetSocketAddress& server) {
  if (isClosed_) {
    wake_ = nullptr;
    if (const Ref<Channel> channel = std::exchange(channel_, nullptr)) channel->close();
    return;
  }
  if (!channel_ && !failure_) open(settings, server);
  if (!isConnected_ || failure_ || output_.empty()) return;
  for (ByteBuf& bytes : std::exchange(output_, {})) {
    channel_->write(std::move(bytes)).addListener([self = Ref(*this)](const ChannelFuture& written) {
      if (!written.isSuccess()) self->fail(written.cause());
    });
  }
  channel_->flush();
}

void NameServerSocket::open(const DnsSettings& settings, const InetSocketAddress& server) {
  const auto connected = [self = Ref(*this)](const ChannelFuture& done) {
    if (!done.isSuccess()) return self->fail(done.cause());
    self->isConnected_ = true;
    self->wake();
  };
  try {
    channel_ = isStream_ ? settings.newSocketChannel() : settings.newDatagramChannel();
    if (!channel_) throw NullPointerException("the channel factory gave null");
    channel_->pipeline().addLast(*this);
    // On its own loop a registration ends at once. If the loop refused the channel, a listener would run elsewhere.
    if (const Throwable cause = settings.loop->registerChannel(channel_).cause()) return fail(cause);
    // A connected UDP socket hears only its server, and learns at once of a port on which nobody listens.
    channel_->connect(server, settings.localAddress).addListener(connected);
  } catch (...) {
    fail(Throwable::current());
  }
}

void NameServerSocket::channelRead(ChannelHandlerContext& ctx, Message msg) {
  ByteBuf bytes = isStream_ ? msg.take<ByteBuf>() : std::move(msg.cast<DatagramPacket>().content());
  // c-ares 1.18 takes an empty datagram for a broken connection.
  if (isClosed_ || !bytes.isReadable()) return;
  input_.push_back(std::move(bytes));
  wake();
}

void NameServerSocket::channelInactive(ChannelHandlerContext& ctx) {
  if (!isClosed_) fail(ClosedChannelException("the connection to the name server has closed"));
}

void NameServerSocket::fail(const Throwable& cause) {
  if (!failure_) failure_ = cause;
  wake();
}

void NameServerSocket::wake() const {
  // The call may close this socket, and so drop the original.
  if (const std::function<void()> wake = wake_) wake();
}

}  // namespace netty::internal
