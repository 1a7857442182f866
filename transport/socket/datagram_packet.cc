#include "netty_cpp/transport/socket/datagram_packet.h"

#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

Ref<ByteBufHolder> DatagramPacket::replace(ByteBuf content) const {
  return make<DatagramPacket>(std::move(content), recipient_, sender_, ecn_);
}

std::string DatagramPacket::toString() const {
  return "DatagramPacket(" + sender_.toString() + " => " + recipient_.toString() + ", " +
         std::to_string(content().readableBytes()) + "B)";
}

SegmentedDatagramPacket::SegmentedDatagramPacket(ByteBuf content, int32_t segmentSize, SocketAddress recipient,
                                                 SocketAddress sender, Ecn ecn)
    : DatagramPacket(std::move(content), segmentSize, std::move(recipient), std::move(sender), ecn) {
  internal::checkAtLeast(1, segmentSize, "segmentSize");
}

Ref<ByteBufHolder> SegmentedDatagramPacket::replace(ByteBuf content) const {
  return make<SegmentedDatagramPacket>(std::move(content), segmentSize(), recipient(), sender(), ecn());
}

}  // namespace netty
