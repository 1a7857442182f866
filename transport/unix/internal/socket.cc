#include "netty_cpp/transport/unix/internal/socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

// Keeps another thread from setting an option on a number that was closed and reused meanwhile. Shared between
// sockets, because a mutex each would be a tenth of an idle connection.
std::mutex& lockOf(const Socket* socket) {
  static constinit std::array<std::mutex, 31> locks;
  return locks[reinterpret_cast<uintptr_t>(socket) % locks.size()];
}

[[noreturn]] void failChannel(std::string_view call, std::string_view argument, int error) {
  const std::string what = fmt::format("{}({})", call, argument);
  if (error == EBADF) throw ChannelException(what + " failed", ClosedChannelException("the channel is closed"));
  throw ChannelException(IOException(what, {error, std::generic_category()}));
}

}  // namespace

Throwable socketFailure(std::string_view call, const SocketAddress& address, int error) {
  const std::string what = fmt::format("{}({})", call, address ? address.toString() : "");
  const std::error_code code(error, std::generic_category());
  if (call == "bind" || call == "listen") return BindException(what, code);
  if (call != "connect") return SocketException(what, code);
  if (error == EISCONN) return AlreadyConnectedException(what + ": the channel is connected already");
  if (error == EHOSTUNREACH || error == ENETUNREACH) return NoRouteToHostException(what, code);
  return ConnectException(what, code);
}

bool isPassingAcceptError(int error) {
  // The list in accept(2), and an interruption.
  constexpr int kErrors[] = {EAGAIN, ECONNABORTED, ENETDOWN,   EPROTO,      ENOPROTOOPT, EHOSTDOWN,
                             ENONET, EHOSTUNREACH, EOPNOTSUPP, ENETUNREACH, EINTR};
  return std::ranges::find(kErrors, error) != std::end(kErrors);
}

Socket Socket::open(int family, int type) {
  FileDescriptor fd(::socket(family, type | kSocketFlags, 0));
  if (!fd.isOpen()) failChannel("socket", "", errno);
  return {std::move(fd), family};
}

Socket Socket::newInet(int type) {
  FileDescriptor fd(::socket(AF_INET6, type | kSocketFlags, 0));
  if (!fd.isOpen()) return open(AF_INET, type);
  Socket socket(std::move(fd), AF_INET6);
  socket.setOption(IPPROTO_IPV6, IPV6_V6ONLY, "IPV6_V6ONLY", 0);
  return socket;
}

Socket Socket::newTcp() {
  Socket socket = newInet(SOCK_STREAM);
  socket.optionsSet_ = std::make_unique<std::vector<Option>>();
  socket.setOption(IPPROTO_TCP, TCP_NODELAY, "TCP_NODELAY", 1);
  return socket;
}

Socket Socket::newTcpListener() {
  Socket socket = newTcp();
  socket.optionsSet_.reset();
  socket.setOption(SOL_SOCKET, SO_REUSEADDR, "SO_REUSEADDR", 1);
  return socket;
}

Socket Socket::newUdp() {
  Socket socket = newInet(SOCK_DGRAM);
  socket.setOption(IPPROTO_IP, IP_MULTICAST_ALL, "IP_MULTICAST_ALL", 0);
  if (socket.family() == AF_INET6) {
    const int off = 0;
    // Linux has had this option since 4.20, and an older one must still give a socket.
    ::setsockopt(socket.fd(), IPPROTO_IPV6, IPV6_MULTICAST_ALL, &off, sizeof off);
  }
  return socket;
}

Socket::Socket(Socket&& other) noexcept : Socket(other.detach(), other.family_) {
  optionsSet_ = std::move(other.optionsSet_);
}

void Socket::reopen() {
  FileDescriptor other = newInet(SOCK_STREAM).detach();
  const std::lock_guard lock(lockOf(this));
  for (const auto& [level, option, value] : *optionsSet_) {
    if (::setsockopt(other.intValue(), level, option, value.data(), value.size()) != 0)
      failChannel("setsockopt", "", errno);
  }
  other = FileDescriptor(fd_.exchange(other.detach()));
}

FileDescriptor Socket::detach() noexcept {
  const std::lock_guard lock(lockOf(this));
  return FileDescriptor(fd_.exchange(-1));
}

NativeAddress Socket::toNative(const SocketAddress& address) const {
  const std::optional<InetSocketAddress> inet = address.as<InetSocketAddress>();
  if (family_ == AF_UNIX ? !address.is<DomainSocketAddress>() : !inet) {
    throw UnsupportedAddressTypeException(
        fmt::format("{} is not {}", address, family_ == AF_UNIX ? "a DomainSocketAddress" : "an InetSocketAddress"));
  }
  if (inet && inet->isUnresolved()) {
    throw UnresolvedAddressException(fmt::format("{} is a name, which only a bootstrap looks up", address));
  }
  return NativeAddress(address, family_);
}

NativeAddress Socket::toNativePeer(const SocketAddress& address) const {
  const std::optional<InetSocketAddress> inet = address.as<InetSocketAddress>();
  // An IPv6 socket spells 0.0.0.0 as "::" in order to bind to both versions, and a connect to that would go to ::1.
  if (!inet || inet->getAddress() != InetAddress()) return toNative(address);
  return toNative(InetSocketAddress(InetAddress::getLoopbackAddress(), inet->getPort()));
}

void Socket::bind(const SocketAddress& address) {
  const NativeAddress native = toNative(address);
  if (::bind(fd(), native.get(), native.size()) != 0) socketFailure("bind", address, errno).rethrow();
}

void Socket::listen(int32_t backlog) {
  if (::listen(fd(), backlog) == 0) return;
  const int error = errno;
  socketFailure("listen", localAddress(), error).rethrow();
}

bool Socket::connect(const SocketAddress& address) {
  const int result = SystemCalls::current().connect(fd(), toNativePeer(address));
  // An interrupted connect goes on in the background too.
  if (result < 0 && result != -EINPROGRESS && result != -EINTR) socketFailure("connect", address, -result).rethrow();
  return result == 0;
}

void Socket::shutdown(int how) {
  // ENOTCONN says that the peer has reset the connection, which has shut it down too.
  if (::shutdown(fd(), how) != 0 && errno != ENOTCONN) socketFailure("shutdown", {}, errno).rethrow();
}

bool Socket::hasBytesToRead() const {
  int count = 0;
  return ::ioctl(fd(), FIONREAD, &count) == 0 && count > 0;
}

SocketAddress Socket::localAddress() const {
  NativeAddress native;
  return ::getsockname(fd(), native.get(), native.sizePointer()) == 0 ? native.toSocketAddress() : SocketAddress();
}

SocketAddress Socket::localAddressUnder(const SocketAddress& listener) const {
  const std::optional<InetSocketAddress> inet = listener.as<InetSocketAddress>();
  return inet && inet->getAddress()->isAnyLocalAddress() ? localAddress() : listener;
}

SocketAddress Socket::remoteAddress() const {
  NativeAddress native;
  if (::getpeername(fd(), native.get(), native.sizePointer()) == 0) return native.toSocketAddress();
  // This one still answers after a reset, but only if it is offered no more room than it needs.
  *native.sizePointer() = family_ == AF_INET6 ? sizeof(sockaddr_in6) : sizeof(sockaddr_in);
  const bool known = ::getsockopt(fd(), SOL_SOCKET, SO_PEERNAME, native.get(), native.sizePointer()) == 0;
  return known ? native.toSocketAddress() : SocketAddress();
}

SocketAddress Socket::connectedTo(const SocketAddress& requested) {
  if (const std::lock_guard lock(lockOf(this)); optionsSet_) optionsSet_.reset();
  // The requested address has the host's name, which TLS and logs want; only a wildcard needs the kernel's answer.
  const std::optional<InetSocketAddress> inet = requested.as<InetSocketAddress>();
  return inet && inet->getAddress()->isAnyLocalAddress() ? remoteAddress() : requested;
}

void Socket::getOptionBytes(int level, int option, std::string_view name, std::span<std::byte> value) const {
  auto size = static_cast<socklen_t>(value.size());
  const std::lock_guard lock(lockOf(this));
  if (::getsockopt(fd(), level, option, value.data(), &size) != 0) failChannel("getsockopt", name, errno);
}

void Socket::setOptionBytes(int level, int option, std::string_view name, std::span<const std::byte> value) {
  const std::lock_guard lock(lockOf(this));
  if (::setsockopt(fd(), level, option, value.data(), value.size()) != 0) failChannel("setsockopt", name, errno);
  if (optionsSet_) optionsSet_->push_back({level, option, {value.begin(), value.end()}});
}

}  // namespace netty::internal
