// DatagramChannelOption, the options that QUIC and its like need of UDP. The datagram channels of every transport take
// them on Linux. Where the system lacks one, setOption() gives false. All are off by default.
#pragma once

#include "netty_cpp/transport/channel_option.h"

namespace netty {

struct DatagramChannelOption : ChannelOption {
  // The kernel may hand over many datagrams of one sender at once. Handlers still read one DatagramPacket for each.
  // Turning it off again on an active channel throws IllegalStateException.
  static constexpr Key<bool> kUdpGro{"UDP_GRO"};
  // A packet that is read has its ecn().
  static constexpr Key<bool> kIpRecvEcn{"IP_RECV_ECN"};
  // The recipient() of a packet that is read is the address that it came to, even if the channel is bound to all. A
  // packet that is written goes out from the IP address of its sender(), unless that is null, a wildcard or a group.
  static constexpr Key<bool> kIpPktinfo{"IP_PKTINFO"};
  // Neither this host nor a router cuts a datagram into fragments. The write of one that is too long for the interface
  // fails. What the kernel believes of the rest of the path is ignored, so that a protocol can probe for itself.
  static constexpr Key<bool> kIpDontFragment{"IP_DONT_FRAGMENT"};
};

}  // namespace netty
