// DatagramPacket, one datagram with its addresses, and SegmentedDatagramPacket, several in one write. Counted; each
// owns its content.
//
//   ctx.writeAndFlush(make<DatagramPacket>(std::move(reply), request.sender()));
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

// The two bits of an IP header that tell of congestion, with their values on the wire (RFC 3168).
enum class Ecn : uint8_t { kNotEct = 0, kEct1 = 1, kEct0 = 2, kCe = 3 };

class DatagramPacket : public DefaultByteBufHolder {
 public:
  // A null recipient means the peer of a connected channel. A host name is not looked up.
  DatagramPacket(ByteBuf content, SocketAddress recipient, SocketAddress sender = {}, Ecn ecn = Ecn::kNotEct)
      : DatagramPacket(std::move(content), 0, std::move(recipient), std::move(sender), ecn) {}

  // Of a packet that was read, the address that the channel is bound to; with DatagramChannelOption::kIpPktinfo, the
  // address that the packet came to.
  const SocketAddress& recipient() const { return recipient_; }
  // A write ignores the sender unless that option is on.
  const SocketAddress& sender() const { return sender_; }
  // Linux sends the mark of each packet. A packet that was read has one only with DatagramChannelOption::kIpRecvEcn.
  Ecn ecn() const { return ecn_; }
  // Zero unless this is a SegmentedDatagramPacket.
  int32_t segmentSize() const { return segmentSize_; }

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
  std::string toString() const override;

 protected:
  DatagramPacket(ByteBuf content, int32_t segmentSize, SocketAddress recipient, SocketAddress sender, Ecn ecn)
      : DefaultByteBufHolder(std::move(content)),
        recipient_(std::move(recipient)),
        sender_(std::move(sender)),
        segmentSize_(segmentSize),
        ecn_(ecn) {}

 private:
  const SocketAddress recipient_;
  const SocketAddress sender_;
  const int32_t segmentSize_;
  const Ecn ecn_;
};

// Its content, of any length, is sent as datagrams of segmentSize() bytes, of which the last may be shorter. The kernel
// does the cutting where it can, and otherwise the channel does. If one datagram cannot be sent, the write fails and
// the rest is dropped.
class SegmentedDatagramPacket : public DatagramPacket {
 public:
  // Throws IllegalArgumentException unless `segmentSize` is positive.
  SegmentedDatagramPacket(ByteBuf content, int32_t segmentSize, SocketAddress recipient, SocketAddress sender = {},
                          Ecn ecn = Ecn::kNotEct);

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

}  // namespace netty
