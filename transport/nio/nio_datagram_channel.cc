#include "netty_cpp/transport/nio/nio_datagram_channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

constexpr int kBatch = 16;

struct Batch {
  void set(int i, std::span<const std::byte> bytes, bool withAddress) {
    pieces[i] = {const_cast<std::byte*>(bytes.data()), bytes.size()};
    msghdr& header = headers[i].msg_hdr;
    header.msg_iov = &pieces[i];
    header.msg_iovlen = 1;
    header.msg_name = withAddress ? addresses[i].get() : nullptr;
    header.msg_namelen = withAddress ? addresses[i].size() : 0;
  }

  std::array<mmsghdr, kBatch> headers{};
  std::array<iovec, kBatch> pieces{};
  std::array<internal::NativeAddress, kBatch> addresses;
};

// Room for the largest datagrams. Each is then copied to a buffer of its own size, so a kept one holds no more.
std::span<std::byte> landingSlot(int i) {
  constexpr size_t kSize = DatagramChannelConfig::kMaxDatagramSize;
  thread_local const auto slots = std::make_unique_for_overwrite<std::byte[]>(kBatch * kSize);
  return {slots.get() + i * kSize, kSize};
}

Throwable datagramFailure(std::string_view call, const SocketAddress& address, int error) {
  if (error != ECONNREFUSED) return internal::socketFailure(call, address, error);
  return PortUnreachableException(fmt::format("{}({})", call, address), {error, std::generic_category()});
}

}  // namespace

NioDatagramChannel::NioDatagramChannel()
    : AbstractNioMessageChannel(internal::Socket::newUdp(), SelectionKey::kOpRead) {}

void NioDatagramChannel::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  activate(socket().localAddress(), {});
}

bool NioDatagramChannel::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  if (isConnected()) throw AlreadyConnectedException("the channel is connected already");
  if (localAddress) socket().bind(localAddress);
  socket().connect(remoteAddress);
  activate(socket().localAddress(), socket().connectedTo(remoteAddress));
  return true;
}

void NioDatagramChannel::doDisconnect() {
  if (!isConnected()) return;
  const sockaddr none{.sa_family = AF_UNSPEC, .sa_data = {}};
  if (::connect(socket().fd(), &none, sizeof none) != 0) internal::socketFailure("disconnect", {}, errno).rethrow();
  // Linux has now also given up the port, if it was one that it had picked.
  if (const auto now = socket().localAddress().as<InetSocketAddress>().value(); now.getPort() == 0) {
    socket().bind(InetSocketAddress(now.getAddress().value(), localAddress().as<InetSocketAddress>()->getPort()));
  }
  setAddresses(socket().localAddress(), {});
}

void NioDatagramChannel::doBeginRead() {
  AbstractNioMessageChannel::doBeginRead();
  // The selector knows nothing of what is left of a batch.
  if (received_.empty() || std::exchange(readScheduled_, true)) return;
  unsafe().invokeLater([this] {
    readScheduled_ = false;
    if (isOpen() && hasInterest(SelectionKey::kOpRead) && !received_.empty()) readReady();
  });
}

Message NioDatagramChannel::doReadMessage(Throwable& failure) {
  if (received_.empty() && !std::exchange(drained_, false)) receiveBatch();
  if (received_.empty()) {
    drained_ = false;
    return {};
  }
  Message next = std::move(received_.front());
  received_.pop_front();
  if (!next.is<Throwable>()) return next;
  failure = next.take<Throwable>();
  doBeginRead();  // The read is still unanswered, and its answer may be in this batch.
  return {};
}

void NioDatagramChannel::receiveBatch() {
  const int32_t room = std::min(unsafe().recvBufAllocHandle().guess(), DatagramChannelConfig::kMaxDatagramSize);
  const int wanted = isAutoReading() ? kBatch : 1;
  Batch batch;
  for (int i = 0; i < wanted; ++i) batch.set(i, landingSlot(i).first(room), true);
  // With MSG_TRUNC, each length is the datagram's own.
  const int count = TEMP_FAILURE_RETRY(::recvmmsg(socket().fd(), batch.headers.data(), wanted, MSG_TRUNC, nullptr));
  if (const int error = errno; count < 0 && error != EAGAIN) {
    received_.emplace_back(datagramFailure("recvmmsg", remoteAddress(), error));
  }
  drained_ = count > 0 && count < wanted;
  const SocketAddress recipient = localAddress();
  for (int i = 0; i < count; ++i) {
    const auto size = static_cast<int32_t>(batch.headers[i].msg_len);
    internal::LoopMeter::countRead(size);
    SocketAddress sender = batch.addresses[i].toSocketAddress();
    if (size > room) {
      const std::string what = fmt::format("receiving {} bytes from {} into a buffer of {}", size, sender, room);
      received_.emplace_back(Throwable(SocketException(what, std::make_error_code(std::errc::message_size))));
      continue;
    }
    ByteBuf content = alloc().buffer(size);
    content.writeBytes(std::span<const std::byte>(landingSlot(i).first(size)));
    received_.emplace_back(make<DatagramPacket>(std::move(content), recipient, std::move(sender)));
  }
}

void NioDatagramChannel::filterOutboundMessage(Message& msg) {
  if (msg.is<ByteBuf>()) msg = make<DatagramPacket>(msg.take<ByteBuf>(), SocketAddress());
  const auto* packet = msg.as<DatagramPacket>();
  if (packet == nullptr) {
    throw UnsupportedOperationException(
        "a datagram channel writes DatagramPackets and ByteBufs, and no encoder turned this " +
        internal::typeName(msg.type()) + " into one");
  }
  if (packet->recipient()) {
    socket().toNative(packet->recipient());  // A bad address must fail this write alone.
  } else if (!isConnected()) {
    throw NotYetConnectedException("the datagram has no recipient, and the channel is not connected");
  }
}

Throwable NioDatagramChannel::doWrite(ChannelOutboundBuffer& in) {
  for (int32_t spins = config().getWriteSpinCount(); spins > 0 && !in.isEmpty(); --spins) {
    const int result = sendBatch(in);
    if (result == -EAGAIN) break;
    for (int i = 0; i < result && !in.isEmpty(); ++i) {
      internal::LoopMeter::countWritten(in.current()->as<DatagramPacket>()->content().readableBytes());
      in.remove();
    }
    if (result >= 0) continue;
    const SocketAddress recipient = in.current()->as<DatagramPacket>()->recipient();
    in.remove(datagramFailure("sendmmsg", recipient ? recipient : remoteAddress(), -result));
  }
  if (!in.isEmpty()) awaitWritable();
  return {};
}

// Gives how many were sent or, if the first was not, a negative errno.
int NioDatagramChannel::sendBatch(ChannelOutboundBuffer& in) {
  Batch batch;
  int count = 0;
  in.forEachFlushedMessage([&](Message& msg) {
    const DatagramPacket& packet = *msg.as<DatagramPacket>();
    if (packet.recipient()) batch.addresses[count] = socket().toNativePeer(packet.recipient());
    batch.set(count, packet.content().readableSpan(), static_cast<bool>(packet.recipient()));
    return ++count < kBatch;
  });
  const int result = TEMP_FAILURE_RETRY(::sendmmsg(socket().fd(), batch.headers.data(), count, MSG_NOSIGNAL));
  return result >= 0 ? result : -errno;
}

}  // namespace netty
