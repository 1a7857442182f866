#include "netty_cpp/handler/codec/quic/internal/quic_path.h"

#include <cstring>
#include <utility>

namespace netty::internal {
namespace {

// ngtcp2 only compares these, so an address of another kind can stand as the wildcard.
ngtcp2_sockaddr_union nativeOf(const SocketAddress& address) {
  const std::optional<InetSocketAddress> inet = address.as<InetSocketAddress>();
  const InetAddress ip = inet ? inet->getAddress().value_or(InetAddress()) : InetAddress();
  const uint16_t port = htons(inet ? inet->getPort() : 0);
  ngtcp2_sockaddr_union native{.in6 = {}};
  if (ip.isIpv6()) {
    native.in6.sin6_family = AF_INET6;
    native.in6.sin6_port = port;
    native.in6.sin6_scope_id = ip.getScopeId();
    std::memcpy(&native.in6.sin6_addr, ip.getAddress().data(), sizeof(native.in6.sin6_addr));
  } else {
    native.in.sin_family = AF_INET;
    native.in.sin_port = port;
    std::memcpy(&native.in.sin_addr, ip.getAddress().data(), sizeof(native.in.sin_addr));
  }
  return native;
}

SocketAddress addressOf(const ngtcp2_addr& address) {
  ngtcp2_sockaddr_union native{.in6 = {}};
  std::memcpy(&native, address.addr, address.addrlen);
  if (native.sa.sa_family == AF_INET6) {
    return InetSocketAddress(InetAddress::getByAddress(native.in6.sin6_addr.s6_addr, native.in6.sin6_scope_id),
                             ntohs(native.in6.sin6_port));
  }
  const std::span bytes(reinterpret_cast<const uint8_t*>(&native.in.sin_addr), sizeof(native.in.sin_addr));
  return InetSocketAddress(InetAddress::getByAddress(bytes), ntohs(native.in.sin_port));
}

ngtcp2_addr pointerTo(ngtcp2_sockaddr_union& native) {
  return {&native.sa, static_cast<socklen_t>(native.sa.sa_family == AF_INET6 ? sizeof(native.in6) : sizeof(native.in))};
}

}  // namespace

QuicPath::QuicPath(SocketAddress local, SocketAddress remote)
    : local_(std::move(local)),
      remote_(std::move(remote)),
      nativeLocal_(nativeOf(local_)),
      nativeRemote_(nativeOf(remote_)) {}

QuicPath::QuicPath(const ngtcp2_path& path) : QuicPath(addressOf(path.local), addressOf(path.remote)) {}

ngtcp2_path QuicPath::native() { return {pointerTo(nativeLocal_), pointerTo(nativeRemote_), nullptr}; }

}  // namespace netty::internal
