#ifdef __linux__

#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal::os {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

std::array<mmsghdr, kMaxDatagramsInCall> headersOf(std::span<const Datagram> datagrams) {
  std::array<mmsghdr, kMaxDatagramsInCall> headers{};
  for (size_t i = 0; i < datagrams.size(); ++i) headers[i].msg_hdr = datagrams[i].header;
  return headers;
}

template <class T>
void appendControl(msghdr& header, int level, int type, const T& value) {
  auto* message = reinterpret_cast<cmsghdr*>(static_cast<std::byte*>(header.msg_control) + header.msg_controllen);
  std::memset(message, 0, CMSG_SPACE(sizeof value));
  message->cmsg_len = CMSG_LEN(sizeof value);
  message->cmsg_level = level;
  message->cmsg_type = type;
  std::memcpy(CMSG_DATA(message), &value, sizeof value);
  header.msg_controllen += CMSG_SPACE(sizeof value);
}

// Gives nothing for a message of another kind, or one that the kernel has cut short.
template <class T>
std::optional<T> controlValue(cmsghdr& message, int level, int type) {
  if (message.cmsg_level != level || message.cmsg_type != type || message.cmsg_len < CMSG_LEN(sizeof(T))) return {};
  T value;
  std::memcpy(&value, CMSG_DATA(&message), sizeof value);
  return value;
}

}  // namespace

const int kSendFlags = MSG_NOSIGNAL;
const int kReceiveDescriptorFlags = MSG_CMSG_CLOEXEC;
const int kLingerOption = SO_LINGER;
const int kNoPushOption = TCP_CORK;
const bool kIpv6SocketsTakeIpv4Options = true;
const bool kDisconnectKeepsLocalAddress = true;
const size_t kMaxDatagramsInReceive = kMaxDatagramsInCall;

int openSocket(int family, int type) { return orErrno(::socket(family, type | kSocketFlags, 0)); }

int accept(int listener, NativeAddress& peer) {
  return orErrno(::accept4(listener, peer.get(), peer.sizePointer(), kSocketFlags));
}

bool isPassingAcceptError(int error) {
  // Linux passes a new connection's own network errors on, and accept(2) lists them.
  constexpr int kErrors[] = {EAGAIN, ECONNABORTED, ENETDOWN,   EPROTO,      ENOPROTOOPT, EHOSTDOWN,
                             ENONET, EHOSTUNREACH, EOPNOTSUPP, ENETUNREACH, EINTR};
  return std::ranges::find(kErrors, error) != std::end(kErrors);
}

// This call takes no MSG_NOSIGNAL, which is why the threads of loops block SIGPIPE.
ssize_t sendFile(int socket, int file, off_t offset, size_t count) {
  return orErrno(::sendfile(socket, file, &offset, count));
}

int unsentBytes(int socket) {
  int count = 0;
  return ::ioctl(socket, SIOCOUTQ, &count) == 0 ? count : -errno;
}

PeerCredentials peerCredentialsOf(const Socket& socket) {
  const auto peer = socket.getOption<ucred>(SOL_SOCKET, SO_PEERCRED, "SO_PEERCRED");
  return {peer.pid, peer.uid, peer.gid};
}

void hearOwnGroupsOnly(Socket& socket) {
  const int off = 0;
  // qemu-user knows neither option, and Linux has had the second only since 4.20. Both must still give a socket.
  ::setsockopt(socket.fd(), IPPROTO_IP, IP_MULTICAST_ALL, &off, sizeof off);
  if (socket.family() == AF_INET6) ::setsockopt(socket.fd(), IPPROTO_IPV6, IPV6_MULTICAST_ALL, &off, sizeof off);
}

int disconnect(int socket) {
  const sockaddr none{.sa_family = AF_UNSPEC, .sa_data = {}};
  return orErrno(::connect(socket, &none, sizeof none));
}

int sendDatagrams(int socket, std::span<Datagram> datagrams) {
  return orErrno(TEMP_FAILURE_RETRY(::sendmmsg(socket, headersOf(datagrams).data(), datagrams.size(), kSendFlags)));
}

int receiveDatagrams(int socket, std::span<Datagram> datagrams) {
  auto headers = headersOf(datagrams);
  const int count = orErrno(TEMP_FAILURE_RETRY(::recvmmsg(socket, headers.data(), datagrams.size(), 0, nullptr)));
  for (int i = 0; i < count; ++i) datagrams[i] = {headers[i].msg_hdr, headers[i].msg_len};
  return count;
}

// A socket that speaks both versions of IP keeps most settings for each.
bool setUdpFeature(Socket& socket, UdpFeature feature, bool on) try {
  const bool hasIpv6 = socket.family() == AF_INET6;
  const int flag = on ? 1 : 0;
  switch (feature) {
    case UdpFeature::kReceiveOffload:
      socket.setOption(IPPROTO_UDP, UDP_GRO, "UDP_GRO", flag);
      break;
    case UdpFeature::kReceiveEcn:
      socket.setOption(IPPROTO_IP, IP_RECVTOS, "IP_RECVTOS", flag);
      if (hasIpv6) socket.setOption(IPPROTO_IPV6, IPV6_RECVTCLASS, "IPV6_RECVTCLASS", flag);
      break;
    case UdpFeature::kLocalAddresses:
      // IPv6's option reports IPv4 addresses too, as mapped ones.
      if (hasIpv6) socket.setOption(IPPROTO_IPV6, IPV6_RECVPKTINFO, "IPV6_RECVPKTINFO", flag);
      if (!hasIpv6) socket.setOption(IPPROTO_IP, IP_PKTINFO, "IP_PKTINFO", flag);
      break;
    case UdpFeature::kDontFragment: {
      // Unlike IP_PMTUDISC_DO, this mode keeps a forged ICMP message from shrinking what the socket may send.
      static_assert(IP_PMTUDISC_PROBE == IPV6_PMTUDISC_PROBE && IP_PMTUDISC_WANT == IPV6_PMTUDISC_WANT);
      const int mode = on ? IP_PMTUDISC_PROBE : IP_PMTUDISC_WANT;
      socket.setOption(IPPROTO_IP, IP_MTU_DISCOVER, "IP_MTU_DISCOVER", mode);
      if (hasIpv6) socket.setOption(IPPROTO_IPV6, IPV6_MTU_DISCOVER, "IPV6_MTU_DISCOVER", mode);
    }
  }
  return true;
} catch (const ChannelException& refusal) {
  // Linux has had UDP_GRO since 5.0.
  const Throwable cause = refusal.cause();
  if (const auto* error = cause.as<IOException>(); error && error->code() == std::errc::no_protocol_option)
    return false;
  throw;
}

// A kernel before 4.18 would ignore the control message, and send all the bytes as one datagram.
int32_t maxSegmentsInSend(int socket) {
  constexpr int32_t kLimitOfEveryKernel = 64;
  int value = 0;
  socklen_t size = sizeof value;
  return ::getsockopt(socket, IPPROTO_UDP, UDP_SEGMENT, &value, &size) == 0 ? kLimitOfEveryKernel : 1;
}

// The version of IP in which a datagram travels decides which level's messages count, whatever the socket's family.
void putControl(msghdr& header, ControlRoom& room, const DatagramControl& control) {
  header.msg_control = room.bytes;
  header.msg_controllen = 0;
  if (control.segmentSize > 0)
    appendControl(header, IPPROTO_UDP, UDP_SEGMENT, static_cast<uint16_t>(control.segmentSize));
  if (control.trafficClass) {
    const int value = *control.trafficClass;
    if (control.isIpv4) appendControl(header, IPPROTO_IP, IP_TOS, value);
    if (!control.isIpv4) appendControl(header, IPPROTO_IPV6, IPV6_TCLASS, value);
  }
  if (!control.localAddress) return;
  const std::span<const uint8_t> source = control.localAddress->getAddress();
  if (control.localAddress->isIpv4()) {
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, source.data(), sizeof info.ipi_spec_dst);
    appendControl(header, IPPROTO_IP, IP_PKTINFO, info);
  } else {
    in6_pktinfo info{.ipi6_addr = {}, .ipi6_ifindex = control.localAddress->getScopeId()};
    std::memcpy(&info.ipi6_addr, source.data(), sizeof info.ipi6_addr);
    appendControl(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
  }
}

DatagramControl controlOf(msghdr& header) {
  DatagramControl control;
  for (cmsghdr* message = CMSG_FIRSTHDR(&header); message != nullptr; message = CMSG_NXTHDR(&header, message)) {
    if (const auto size = controlValue<int>(*message, IPPROTO_UDP, UDP_GRO)) {
      control.segmentSize = *size;
    } else if (const auto tos = controlValue<uint8_t>(*message, IPPROTO_IP, IP_TOS)) {
      control.trafficClass = tos;
    } else if (const auto trafficClass = controlValue<int>(*message, IPPROTO_IPV6, IPV6_TCLASS)) {
      control.trafficClass = static_cast<uint8_t>(*trafficClass);
    } else if (const auto v4 = controlValue<in_pktinfo>(*message, IPPROTO_IP, IP_PKTINFO)) {
      control.localAddress = InetAddress::getByAddress({reinterpret_cast<const uint8_t*>(&v4->ipi_addr), 4});
    } else if (const auto v6 = controlValue<in6_pktinfo>(*message, IPPROTO_IPV6, IPV6_PKTINFO)) {
      const uint32_t scope = IN6_IS_ADDR_LINKLOCAL(&v6->ipi6_addr) ? v6->ipi6_ifindex : 0;
      control.localAddress = InetAddress::getByAddress(v6->ipi6_addr.s6_addr, scope);
    }
  }
  return control;
}

}  // namespace netty::internal::os

#endif
