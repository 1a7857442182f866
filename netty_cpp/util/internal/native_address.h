// Converts between SocketAddress and the kernel's sockaddr. For transports; meant to live on the stack.
//
//   NativeAddress target(address);              NativeAddress peer;
//   connect(fd, target.get(), target.size());   getpeername(fd, peer.get(), peer.sizePointer());
#pragma once

#include <sys/socket.h>

#include "netty_cpp/util/socket_address.h"

namespace netty::internal {

class NativeAddress {
 public:
  // Room for a system call to fill in.
  NativeAddress() = default;

  // For a socket of `socketFamily`. On an AF_INET6 socket an IPv4 address is mapped, and 0.0.0.0 becomes `::`. Throws
  // IllegalArgumentException unless the address is a resolved InetSocketAddress or a DomainSocketAddress.
  explicit NativeAddress(const SocketAddress& address, int socketFamily = AF_UNSPEC);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage_); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  socklen_t size() const { return size_; }
  socklen_t* sizePointer() { return &size_; }
  int family() const { return storage_.ss_family; }

  // Null for a family that SocketAddress cannot hold.
  SocketAddress toSocketAddress() const;

 private:
  template <typename T>
  void store(const T& native, size_t size = sizeof(T));
  template <typename T>
  T load() const;

  sockaddr_storage storage_{};
  socklen_t size_ = sizeof(sockaddr_storage);
};

}  // namespace netty::internal
