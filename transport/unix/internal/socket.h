// Socket, a non-blocking socket. Its channel's loop does the I/O and closes it; any thread may ask isOpen() and use the
// options. Calls that set a connection up throw Netty's exceptions, with the call and the address in the message.
#pragma once

#include <sys/socket.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "netty_cpp/transport/unix/file_descriptor.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/internal/native_address.h"
#include "netty_cpp/util/socket_address.h"
#include "netty_cpp/util/throwable.h"

namespace netty::internal {

// The exception for a call that failed with `error`, such as "recv(10.0.0.1:80): Connection reset by peer".
Throwable socketFailure(std::string_view call, const SocketAddress& address, int error);

class Socket {
 public:
  // These throw ChannelException. A TCP or UDP socket speaks IPv4 and, where the system has it, IPv6.
  static Socket open(int family, int type);
  // Both have TCP_NODELAY, which accepted sockets inherit. The listener has SO_REUSEADDR too.
  static Socket newTcp();
  static Socket newTcpListener();
  // It gets multicast datagrams only from the groups that it has joined itself.
  static Socket newUdp();

  Socket(FileDescriptor fd, int family) noexcept : fd_(fd.detach()), family_(static_cast<sa_family_t>(family)) {}
  Socket(Socket&& other) noexcept;
  ~Socket() { close(); }

  int fd() const noexcept { return fd_.load(std::memory_order_relaxed); }
  int family() const noexcept { return family_; }
  // Whether options at the level IPPROTO_IP apply.
  bool takesIpv4Options() const noexcept;
  // A thread that finds the socket closed also sees what came before the close, such as the write error that caused it.
  bool isOpen() const noexcept { return fd_.load(std::memory_order_acquire) >= 0; }
  void close() noexcept {
    if (isOpen()) detach().close();
  }
  // Marks this socket closed, and leaves the closing to the caller.
  FileDescriptor detach() noexcept;

  // Makes this a new socket with the same options, since one whose connect has failed is good for nothing. Only for one
  // from newTcp() that has never been connected.
  void reopen();

  void bind(const SocketAddress& address);
  void listen(int32_t backlog);
  // True if connected at once. Otherwise takeError() has the outcome once the socket is writable.
  bool connect(const SocketAddress& address);
  // `how` is SHUT_RD or SHUT_WR.
  void shutdown(int how);
  // The pending errno, or zero.
  int takeError() const { return getOption<int>(SOL_SOCKET, SO_ERROR, "SO_ERROR"); }
  bool hasBytesToRead() const;
  SocketAddress localAddress() const;
  // The same for a socket that `listener` accepted. Only a wildcard costs a system call.
  SocketAddress localAddressUnder(const SocketAddress& listener) const;
  // Notes that a connect to `requested` has succeeded, and gives the peer's address.
  SocketAddress connectedTo(const SocketAddress& requested);
  // Throws UnresolvedAddressException or UnsupportedAddressTypeException.
  NativeAddress toNative(const SocketAddress& address) const;
  // The same for a destination, where 0.0.0.0 means the IPv4 loopback address.
  NativeAddress toNativePeer(const SocketAddress& address) const;

  // These throw ChannelException, with `name` in the message.
  template <class T>
  T getOption(int level, int option, std::string_view name) const {
    T value{};
    getOptionBytes(level, option, name, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <class T>
  void setOption(int level, int option, std::string_view name, const T& value) {
    setOptionBytes(level, option, name, std::as_bytes(std::span(&value, 1)));
  }

 private:
  struct Option {
    int level;
    int option;
    std::vector<std::byte> value;
  };

  static Socket newInet(int type);
  Mutex& mutex() const noexcept;
  void getOptionBytes(int level, int option, std::string_view name, std::span<std::byte> value) const;
  void setOptionBytes(int level, int option, std::string_view name, std::span<const std::byte> value);

  std::unique_ptr<std::vector<Option>> optionsSet_ ABSL_GUARDED_BY(mutex());  // For reopen().
  std::atomic<int> fd_;
  const sa_family_t family_;
};

struct AcceptedSocket {
  Socket socket;
  SocketAddress listener;
  SocketAddress peer;
};

}  // namespace netty::internal
