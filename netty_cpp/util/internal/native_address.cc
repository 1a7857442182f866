#include "netty_cpp/util/internal/native_address.h"

#include <netinet/in.h>
#include <sys/un.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/system.h"

namespace netty::internal {
namespace {

constexpr size_t kPathOffset = offsetof(sockaddr_un, sun_path);

sockaddr_in toIpv4(const InetAddress& ip, int32_t port) {
  sockaddr_in native{};
  native.sin_family = AF_INET;
  native.sin_port = htons(port);
  std::memcpy(&native.sin_addr, ip.getAddress().data(), sizeof native.sin_addr);
  return native;
}

sockaddr_in6 toIpv6(const InetAddress& ip, int32_t port) {
  sockaddr_in6 native{};
  native.sin6_family = AF_INET6;
  native.sin6_port = htons(port);
  native.sin6_scope_id = ip.getScopeId();
  std::span<const uint8_t> bytes = ip.getAddress();
  std::copy_backward(bytes.begin(), bytes.end(), std::end(native.sin6_addr.s6_addr));
  if (ip.isIpv4() && !ip.isAnyLocalAddress()) native.sin6_addr.s6_addr[10] = native.sin6_addr.s6_addr[11] = 0xff;
  return native;
}

// The BSDs and macOS keep an address's length in the address too.
template <typename Storage>
void recordLength(Storage& storage, size_t size) {
  if constexpr (requires { storage.ss_len; }) storage.ss_len = static_cast<uint8_t>(size);
}

}  // namespace

template <typename T>
void NativeAddress::store(const T& native, size_t size) {
  std::memcpy(&storage_, &native, sizeof native);
  size_ = static_cast<socklen_t>(size);
  recordLength(storage_, size);
}

template <typename T>
T NativeAddress::load() const {
  T native;
  std::memcpy(&native, &storage_, sizeof native);
  return native;
}

NativeAddress::NativeAddress(const SocketAddress& address, int socketFamily) {
  if (std::optional<InetSocketAddress> inet = address.as<InetSocketAddress>()) {
    std::optional<InetAddress> ip = inet->getAddress();
    if (!ip) throw IllegalArgumentException("unresolved address: " + address.toString());
    if (ip->isIpv6() || socketFamily == AF_INET6) {
      store(toIpv6(*ip, inet->getPort()));
    } else {
      store(toIpv4(*ip, inet->getPort()));
    }
  } else if (std::optional<DomainSocketAddress> domain = address.as<DomainSocketAddress>()) {
    if (domain->isAbstract() && !hasAbstractSocketNames()) {
      throw IllegalArgumentException("this system has no abstract socket names: " + address.toString());
    }
    // The size marks the end: an abstract name has no terminator, and the kernel needs none after a path.
    sockaddr_un native{};
    native.sun_family = AF_UNIX;
    store(native, kPathOffset + domain->path().copy(native.sun_path, sizeof native.sun_path));
  } else {
    throw IllegalArgumentException("not the address of a socket: " + address.toString());
  }
}

SocketAddress NativeAddress::toSocketAddress() const {
  switch (family()) {
    case AF_INET: {
      auto native = load<sockaddr_in>();
      return InetSocketAddress(InetAddress::getByAddress({reinterpret_cast<const uint8_t*>(&native.sin_addr), 4}),
                               ntohs(native.sin_port));
    }
    case AF_INET6: {
      auto native = load<sockaddr_in6>();
      return InetSocketAddress(InetAddress::getByAddress(native.sin6_addr.s6_addr, native.sin6_scope_id),
                               ntohs(native.sin6_port));
    }
    case AF_UNIX: {
      auto native = load<sockaddr_un>();
      std::string_view path(native.sun_path, std::clamp<size_t>(size_, kPathOffset, sizeof native) - kPathOffset);
      // Without abstract names, a path of NULs is that of an unnamed socket.
      const bool isAbstract = path.starts_with('\0') && hasAbstractSocketNames();
      return DomainSocketAddress(isAbstract ? path : path.substr(0, path.find('\0')));
    }
    default:
      return {};
  }
}

}  // namespace netty::internal
