// SocketFile, the file that binding a Unix socket makes. It is for one thread at a time.
#pragma once

#include <sys/types.h>

#include <string>

#include "netty_cpp/util/socket_address.h"

namespace netty::internal {

class SocketFile {
 public:
  // Removes the file at the address if it is a socket's, and nothing is bound to it.
  static void removeIfAbandoned(const SocketAddress& address);

  // Takes note of the file, if any, that a bind to the address has just made.
  void adopt(const SocketAddress& address);
  // Removes that file, unless another has taken its place. Call it before closing the socket.
  void remove() noexcept;

 private:
  std::string path_;
  dev_t device_ = 0;
  ino_t inode_ = 0;
};

}  // namespace netty::internal
