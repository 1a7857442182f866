// A plain blocking socket, as the peer of a channel under test. A call that fails, or waits for kTimeout, throws.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/transport/unix/file_descriptor.h"
#include "netty_cpp/util/socket_address.h"

namespace netty::test {

// `size` bytes that depend only on the seed.
std::string randomBytes(size_t size, uint32_t seed = 1);
// How many descriptors this process has open.
int64_t openDescriptors();

class RawSocket {
 public:
  RawSocket() = default;

  static RawSocket connect(const SocketAddress& address, int type = SOCK_STREAM);
  static RawSocket listen(const SocketAddress& address = InetSocketAddress("127.0.0.1", 0), int backlog = 128);
  // Holds a free port on which every connect is refused.
  static RawSocket refusing(const SocketAddress& address = InetSocketAddress("127.0.0.1", 0));
  RawSocket accept() const;

  int fd() const { return fd_.intValue(); }
  SocketAddress address() const;

  void send(std::string_view bytes) const;
  // Repeats `chunk` until the other side has taken nothing for a while, or has taken `limit` bytes. Gives how many it
  // took.
  int64_t sendUntilStalled(int64_t limit, const std::string& chunk = std::string(65'536, 'x')) const;
  // Fewer only at the end of the stream.
  std::string receive(size_t size) const;
  std::string receiveAll() const { return receive(std::string::npos); }
  // With its line feed.
  std::string receiveLine() const;

  void shutdownOutput() const;
  void close() { fd_.close(); }
  void reset();

 private:
  explicit RawSocket(int fd);

  FileDescriptor fd_;
};

}  // namespace netty::test
