#include "netty_cpp/transport/socket/internal/datagram_core.h"

#include <array>
#include <cerrno>
#include <memory>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// The arguments of one call for several datagrams.
class Batch {
 public:
  void add(std::span<const std::byte> bytes) {
    pieces_[size_] = {const_cast<std::byte*>(bytes.data()), bytes.size()};
    datagrams_[size_].header.msg_iov = &pieces_[size_];
    datagrams_[size_++].header.msg_iovlen = 1;
  }
  void add(std::span<const std::byte> bytes, const NativeAddress& address) {
    addresses_[size_] = address;
    datagrams_[size_].header.msg_name = addresses_[size_].get();
    datagrams_[size_].header.msg_namelen = address.size();
    add(bytes);
  }

  bool isFull() const { return size_ == os::kMaxDatagramsInCall; }
  std::span<os::Datagram> datagrams() { return {datagrams_.data(), size_}; }
  SocketAddress addressOf(size_t index) const { return addresses_[index].toSocketAddress(); }

 private:
  size_t size_ = 0;
  std::array<os::Datagram, os::kMaxDatagramsInCall> datagrams_;
  std::array<iovec, os::kMaxDatagramsInCall> pieces_{};
  std::array<NativeAddress, os::kMaxDatagramsInCall> addresses_;
};

// Room for the largest datagram, so that the system cuts none. Each is then copied to a buffer of its own size, so a
// packet that a handler keeps holds no more than it needs.
std::span<std::byte> landingSlot(size_t index) {
  constexpr size_t kSize = DatagramChannelConfig::kMaxDatagramSize;
  thread_local const auto slots = std::make_unique_for_overwrite<std::byte[]>(os::kMaxDatagramsInCall * kSize);
  return {slots.get() + index * kSize, kSize};
}

Throwable datagramFailure(std::string_view call, const SocketAddress& address, int error) {
  if (error != ECONNREFUSED) return socketFailure(call, address, error);
  return PortUnreachableException(fmt::format("{}({})", call, address), {error, std::generic_category()});
}

}  // namespace

DatagramCore::DatagramCore() : SocketCore(Socket::newUdp(), Framing::kMessages) {}

void DatagramCore::bindSocket(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  isBoundToOneAddress_ = !localAddress.as<InetSocketAddress>()->getAddress()->isAnyLocalAddress();
}

void DatagramCore::doBind(const SocketAddress& localAddress) {
  bindSocket(localAddress);
  activate(socket().localAddress(), {});
}

bool DatagramCore::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  if (isConnected()) throw AlreadyConnectedException("the channel is connected already");
  if (localAddress) bindSocket(localAddress);
  socket().connect(remoteAddress);
  activate(socket().localAddress(), socket().connectedTo(remoteAddress));
  return true;
}

void DatagramCore::doDisconnect() {
  if (!isConnected()) return;
  if (isBoundToOneAddress_ && !os::kDisconnectKeepsLocalAddress) {
    throw UnsupportedOperationException("on this system, a disconnect would open the channel to every local address");
  }
  if (const int result = os::disconnect(socket().fd()); result < 0) socketFailure("disconnect", {}, -result).rethrow();
  // Linux has now also given up the port, if it was one that Linux had picked.
  if (const auto now = socket().localAddress().as<InetSocketAddress>().value(); now.getPort() == 0) {
    socket().bind(InetSocketAddress(now.getAddress().value(), localAddress().as<InetSocketAddress>()->getPort()));
  }
  setAddresses(socket().localAddress(), {});
}

void DatagramCore::doBeginRead() {
  SocketCore::doBeginRead();
  // The reactor knows nothing of what is left of a batch.
  if (received_.empty() || std::exchange(restIsScheduled_, true)) return;
  unsafe().invokeLater([this] { serveRestOfBatch(); });
}

void DatagramCore::serveRestOfBatch() {
  if (isOpen() && !isRegistered()) {
    return unsafe().invokeAfterRegistration([this] { unsafe().invokeLater([this] { serveRestOfBatch(); }); });
  }
  restIsScheduled_ = false;
  if (isOpen() && waitsFor(kInput) && !received_.empty()) readReady();
}

SocketCore::Input DatagramCore::readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) {
  if (received_.empty()) receiveBatch(handle.guess());
  if (received_.empty()) return Input::kDrained;
  Message next = std::move(received_.front());
  received_.pop_front();
  if (next.is<Throwable>()) {
    failure = next.take<Throwable>();
    doBeginRead();  // The read is still unanswered, and its answer may be in this batch.
    return Input::kDrained;
  }
  deliver(std::move(next));
  return !received_.empty() || batchWasFull_ ? Input::kMayHaveMore : Input::kDrained;
}

void DatagramCore::receiveBatch(int32_t room) {
  unsafe().assertOnLoop();
  const size_t wanted = isAutoReading() ? os::kMaxDatagramsInReceive : 1;
  Batch batch;
  for (size_t i = 0; i < wanted; ++i) batch.add(landingSlot(i), NativeAddress());
  const int count = os::receiveDatagrams(socket().fd(), batch.datagrams());
  if (count < 0 && count != -EAGAIN) received_.emplace_back(datagramFailure("recvmsg", remoteAddress(), -count));
  batchWasFull_ = std::cmp_equal(count, wanted);
  const SocketAddress recipient = localAddress();
  for (int i = 0; i < count; ++i) {
    const auto size = static_cast<int32_t>(batch.datagrams()[i].receivedBytes);
    LoopMeter::countRead(size);
    SocketAddress sender = batch.addressOf(i);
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

void DatagramCore::filterOutboundMessage(Message& msg) {
  if (msg.is<ByteBuf>()) msg = make<DatagramPacket>(msg.take<ByteBuf>(), SocketAddress());
  const auto* packet = msg.as<DatagramPacket>();
  if (packet == nullptr) {
    throw UnsupportedOperationException(
        "a datagram channel writes DatagramPackets and ByteBufs, and no encoder turned this " + typeName(msg.type()) +
        " into one");
  }
  if (packet->recipient()) {
    socket().toNative(packet->recipient());  // A bad address must fail this write alone.
  } else if (!isConnected()) {
    throw NotYetConnectedException("the datagram has no recipient, and the channel is not connected");
  }
}

Throwable DatagramCore::doWrite(ChannelOutboundBuffer& in) {
  for (int32_t spins = config().getWriteSpinCount(); spins > 0 && !in.isEmpty(); --spins) {
    const int result = sendBatch(in);
    if (result == -EAGAIN) break;
    for (int i = 0; i < result && !in.isEmpty(); ++i) {
      LoopMeter::countWritten(in.current()->as<DatagramPacket>()->content().readableBytes());
      in.remove();
    }
    if (result >= 0) continue;
    const SocketAddress recipient = in.current()->as<DatagramPacket>()->recipient();
    in.remove(datagramFailure("sendmsg", recipient ? recipient : remoteAddress(), -result));
  }
  if (!in.isEmpty()) awaitRoom();
  return {};
}

// Gives how many datagrams were sent or, if the first was not, a negative errno.
int DatagramCore::sendBatch(ChannelOutboundBuffer& in) {
  unsafe().assertOnLoop();
  const SocketAddress peer = remoteAddress();
  Batch batch;
  in.forEachFlushedMessage([&](Message& msg) {
    const DatagramPacket& packet = *msg.as<DatagramPacket>();
    // The BSDs refuse an address for a connected socket, even that of its own peer.
    if (packet.recipient() && packet.recipient() != peer) {
      batch.add(packet.content().readableSpan(), socket().toNativePeer(packet.recipient()));
    } else {
      batch.add(packet.content().readableSpan());
    }
    return !batch.isFull();
  });
  return os::sendDatagrams(socket().fd(), batch.datagrams());
}

}  // namespace netty::internal
