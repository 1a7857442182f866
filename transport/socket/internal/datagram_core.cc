#include "netty_cpp/transport/socket/internal/datagram_core.h"

#include <algorithm>
#include <cerrno>
#include <memory>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/socket/internal/datagram_batch.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr int32_t kEcnBits = 3;
// The bytes of one send must fit into one IPv4 datagram, even if the kernel is to cut them into several.
constexpr int32_t kMaxBytesInSend = 65'507;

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

std::optional<InetAddress> ipOf(const SocketAddress& address) {
  const std::optional<InetSocketAddress> inet = address.as<InetSocketAddress>();
  return inet ? inet->getAddress() : std::nullopt;
}

// A group is left out so that the reply to any packet can simply swap its two addresses.
std::optional<InetAddress> sourceOf(const DatagramPacket& packet) {
  const std::optional<InetAddress> ip = ipOf(packet.sender());
  return ip && !ip->isAnyLocalAddress() && !ip->isMulticastAddress() ? ip : std::nullopt;
}

bool isIpv4(const SocketAddress& address) {
  const std::optional<InetAddress> ip = ipOf(address);
  return ip && ip->isIpv4();
}

// Removes the writes that the first `count` entries of a batch have finished.
void removeSent(ChannelOutboundBuffer& in, const DatagramBatch& batch, int count) {
  int32_t sentOfCurrent = 0;
  for (int i = 0; i < count && !in.isEmpty(); ++i) {
    LoopMeter::countWritten(batch.sizeOf(i));
    sentOfCurrent = batch.endsWrite(i) ? 0 : sentOfCurrent + batch.sizeOf(i);
    if (batch.endsWrite(i)) in.remove();
  }
  if (sentOfCurrent == 0 || in.isEmpty()) return;
  // The rest gets a packet of its own, because the writer may have written this one more than once.
  const DatagramPacket& packet = *in.current()->as<DatagramPacket>();
  *in.current() = make<SegmentedDatagramPacket>(packet.content().slice().skipBytes(sentOfCurrent), packet.segmentSize(),
                                                packet.recipient(), packet.sender(), packet.ecn());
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
  DatagramBatch batch;
  for (size_t i = 0; i < wanted; ++i) batch.addRoom(landingSlot(i));
  const int count = os::receiveDatagrams(socket().fd(), batch.datagrams());
  if (count < 0 && count != -EAGAIN) received_.emplace_back(datagramFailure("recvmsg", remoteAddress(), -count));
  batchWasFull_ = std::cmp_equal(count, wanted);
  const SocketAddress bound = localAddress();
  for (int i = 0; i < count; ++i) {
    std::span<const std::byte> bytes = landingSlot(i).first(batch.datagrams()[i].receivedBytes);
    LoopMeter::countRead(std::ssize(bytes));
    const os::DatagramControl control = batch.controlOf(i);
    SocketAddress cameTo;
    if (control.localAddress)
      cameTo = InetSocketAddress(*control.localAddress, bound.as<InetSocketAddress>()->getPort());
    const SocketAddress& recipient = cameTo ? cameTo : bound;
    SocketAddress sender = batch.senderOf(i);
    const auto ecn = static_cast<Ecn>(control.trafficClass.value_or(0) & kEcnBits);
    for (const size_t size = control.segmentSize; size > 0 && bytes.size() > size; bytes = bytes.subspan(size)) {
      queueReceived(bytes.first(size), room, recipient, sender, ecn);
    }
    queueReceived(bytes, room, recipient, std::move(sender), ecn);
  }
}

void DatagramCore::queueReceived(std::span<const std::byte> bytes, int32_t room, const SocketAddress& recipient,
                                 SocketAddress sender, Ecn ecn) {
  const auto size = static_cast<int32_t>(bytes.size());
  if (size > room) {
    const std::string what = fmt::format("receiving {} bytes from {} into a buffer of {}", size, sender, room);
    received_.emplace_back(Throwable(SocketException(what, std::make_error_code(std::errc::message_size))));
    return;
  }
  ByteBuf content = alloc().buffer(size);
  content.writeBytes(bytes);
  received_.emplace_back(make<DatagramPacket>(std::move(content), recipient, std::move(sender), ecn));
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
  if (!packet->sender() || !config().isIpPktinfo()) return;
  socket().toNative(packet->sender());
  // The kernel would ignore a source of the other version, and choose one itself.
  const SocketAddress recipient = packet->recipient() ? packet->recipient() : remoteAddress();
  if (const std::optional<InetAddress> source = sourceOf(*packet); source && source->isIpv4() != isIpv4(recipient)) {
    throw IllegalArgumentException(
        fmt::format("a datagram cannot go from {} to {}, which has another version of IP", *source, recipient));
  }
}

Throwable DatagramCore::doWrite(ChannelOutboundBuffer& in) {
  for (int32_t spins = config().getWriteSpinCount(); spins > 0 && !in.isEmpty(); --spins) {
    const int error = sendBatch(in, true);
    if (error == EAGAIN) break;
    if (error == 0) continue;
    const SocketAddress recipient = in.current()->as<DatagramPacket>()->recipient();
    in.remove(datagramFailure("sendmsg", recipient ? recipient : remoteAddress(), error));
  }
  if (!in.isEmpty()) awaitRoom();
  return {};
}

// Makes one call, and removes the writes that it has finished. Gives an errno if nothing was sent, and otherwise zero.
int DatagramCore::sendBatch(ChannelOutboundBuffer& in, bool mayOffload) {
  unsafe().assertOnLoop();
  const SocketAddress peer = remoteAddress();
  DatagramBatch batch;
  in.forEachFlushedMessage([&](Message& msg) {
    addToBatch(batch, *msg.as<DatagramPacket>(), peer, mayOffload);
    return !batch.isFull();
  });
  const int result = os::sendDatagrams(socket().fd(), batch.datagrams());
  if (result >= 0) {
    removeSent(in, batch, result);
    return 0;
  }
  // Linux refuses to cut with EIO if the device computes no checksums or the route has IPsec, which is likely to last.
  // It refuses a segment that would need fragments with EINVAL or, in later versions, with EMSGSIZE. Datagrams that are
  // sent one by one have none of these troubles, or else meet the real error.
  if (!batch.startsSegmented() || (result != -EIO && result != -EINVAL && result != -EMSGSIZE)) return -result;
  if (result == -EIO) maxSegments_ = 1;
  return sendBatch(in, false);
}

// Adds as much of the packet as the batch has room for.
void DatagramCore::addToBatch(DatagramBatch& batch, const DatagramPacket& packet, const SocketAddress& peer,
                              bool mayOffload) {
  // The BSDs refuse an address for a connected socket, even that of its own peer.
  const bool isForPeer = !packet.recipient() || packet.recipient() == peer;
  const NativeAddress recipient = isForPeer ? NativeAddress() : socket().toNativePeer(packet.recipient());
  os::DatagramControl control;
  if (packet.ecn() != Ecn::kNotEct) {
    control.trafficClass =
        static_cast<uint8_t>((config().getTrafficClass() & ~kEcnBits) | static_cast<int32_t>(packet.ecn()));
    control.isIpv4 = isIpv4(isForPeer ? peer : packet.recipient());
  }
  if (packet.sender() && config().isIpPktinfo()) control.localAddress = sourceOf(packet);

  std::span<const std::byte> rest = packet.content().readableSpan();
  const int32_t segmentSize = packet.segmentSize();
  size_t step = segmentSize > 0 ? segmentSize : rest.size();
  if (segmentSize > 0 && mayOffload) {
    if (maxSegments_ == 0) maxSegments_ = os::maxSegmentsInSend(socket().fd());
    step *= std::clamp(kMaxBytesInSend / segmentSize, 1, maxSegments_);
  }
  do {
    const std::span<const std::byte> piece = rest.first(std::min(step, rest.size()));
    rest = rest.subspan(piece.size());
    control.segmentSize = std::ssize(piece) > segmentSize ? segmentSize : 0;
    batch.addOutput(piece, isForPeer ? nullptr : &recipient, control, rest.empty());
  } while (!rest.empty() && !batch.isFull());
}

}  // namespace netty::internal
