#include "netty_cpp/transport/unix/internal/socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <array>
#include <cerrno>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

[[noreturn]] void failChannel(std::string_view call, std::string_view argument, int error) {
  const std::string what = fmt::format("{}({})", call, argument);
  if (error == EBADF)
    throw ChannelException(what + " failed: the channel is closed", ClosedChannelException("the channel is closed"));
  throw ChannelException(IOException(what, {error, std::generic_category()}));
}

}  // namespace

Throwable socketFailure(std::string_view call, const SocketAddress& address, int error) {
  const std::string what = fmt::format("{}({})", call, address ? address.toString() : "");
  const std::error_code code(error, std::generic_category());
  if (call == "bind" || call == "listen") return BindException(what, code);
  if (call != "connect") return SocketException(what, code);
  if (error == EISCONN) return AlreadyConnectedException(what + ": the channel is connected already");
  if (error == EAGAIN && address.is<DomainSocketAddress>())
    return ConnectException(what + ", whose backlog is full,", code);
  if (error == EHOSTUNREACH || error == ENETUNREACH) return NoRouteToHostException(what, code);
  return ConnectException(what, code);
}

// The lock keeps another thread from setting an option on a number that was closed and reused meanwhile. Sockets share
// the locks, because a mutex for each would make an idle connection larger.
Mutex& Socket::mutex() const noexcept {
  static constinit std::array<Mutex, 31> locks;
  return locks[reinterpret_cast<uintptr_t>(this) % locks.size()];
}

Socket Socket::open(int family, int type) {
  const int result = os::openSocket(family, type);
  if (result < 0) failChannel("socket", "", -result);
  return {FileDescriptor(result), family};
}

Socket Socket::newInet(int type) {
  FileDescriptor fd(os::openSocket(AF_INET6, type));
  if (!fd.isOpen()) return open(AF_INET, type);
  Socket socket(std::move(fd), AF_INET6);
  socket.setOption(IPPROTO_IPV6, IPV6_V6ONLY, "IPV6_V6ONLY", 0);
  return socket;
}

Socket Socket::newTcp() {
  Socket socket = newInet(SOCK_STREAM);
  {
    const MutexLock lock(socket.mutex());
    socket.optionsSet_ = std::make_unique<std::vector<Option>>();
  }
  socket.setOption(IPPROTO_TCP, TCP_NODELAY, "TCP_NODELAY", 1);
  return socket;
}

Socket Socket::newTcpListener() {
  Socket socket = newInet(SOCK_STREAM);
  socket.setOption(IPPROTO_TCP, TCP_NODELAY, "TCP_NODELAY", 1);
  socket.setOption(SOL_SOCKET, SO_REUSEADDR, "SO_REUSEADDR", 1);
  return socket;
}

Socket Socket::newUdp() {
  Socket socket = newInet(SOCK_DGRAM);
  os::hearOwnGroupsOnly(socket);
  return socket;
}

bool Socket::takesIpv4Options() const noexcept { return family_ != AF_INET6 || os::kIpv6SocketsTakeIpv4Options; }

// Only a socket that no other thread knows yet is moved, so this takes no lock.
Socket::Socket(Socket&& other) noexcept
    : optionsSet_(std::move(other.optionsSet_)), fd_(other.fd_.exchange(-1)), family_(other.family_) {}

void Socket::reopen() {
  FileDescriptor other = newInet(SOCK_STREAM).detach();
  const MutexLock lock(mutex());
  for (const auto& [level, option, value] : *optionsSet_) {
    if (::setsockopt(other.intValue(), level, option, value.data(), value.size()) != 0)
      failChannel("setsockopt", "", errno);
  }
  other = FileDescriptor(fd_.exchange(other.detach()));
}

FileDescriptor Socket::detach() noexcept {
  const MutexLock lock(mutex());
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
  // These two errors say that the peer has reset the connection, which has shut it down too.
  if (::shutdown(fd(), how) == 0 || errno == ENOTCONN || errno == ECONNRESET) return;
  socketFailure("shutdown", {}, errno).rethrow();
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

SocketAddress Socket::connectedTo(const SocketAddress& requested) {
  if (const MutexLock lock(mutex()); optionsSet_) optionsSet_.reset();
  // The requested address has the host's name, which TLS and logs want; only a wildcard needs the kernel's answer.
  const std::optional<InetSocketAddress> inet = requested.as<InetSocketAddress>();
  if (!inet || !inet->getAddress()->isAnyLocalAddress()) return requested;
  NativeAddress native;
  return ::getpeername(fd(), native.get(), native.sizePointer()) == 0 ? native.toSocketAddress() : requested;
}

void Socket::getOptionBytes(int level, int option, std::string_view name, std::span<std::byte> value) const {
  auto size = static_cast<socklen_t>(value.size());
  const MutexLock lock(mutex());
  if (::getsockopt(fd(), level, option, value.data(), &size) != 0) failChannel("getsockopt", name, errno);
}

void Socket::setOptionBytes(int level, int option, std::string_view name, std::span<const std::byte> value) {
  const MutexLock lock(mutex());
  if (::setsockopt(fd(), level, option, value.data(), value.size()) != 0) failChannel("setsockopt", name, errno);
  if (optionsSet_) optionsSet_->push_back({level, option, {value.begin(), value.end()}});
}

}  // namespace netty::internal
