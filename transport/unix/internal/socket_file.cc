#include "netty_cpp/transport/unix/internal/socket_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal {
namespace {

bool isAbandonedSocket(const std::string& path, const SocketAddress& address) {
  struct stat file{};
  if (::lstat(path.c_str(), &file) != 0 || !S_ISSOCK(file.st_mode)) return false;
  // A datagram socket is refused only if nothing is bound to the file. A stream socket would be refused by a server
  // that has yet to listen too, and a server that does listen would see a connection.
  const Socket probe = Socket::open(AF_UNIX, SOCK_DGRAM);
  const NativeAddress native = probe.toNative(address);
  return ::connect(probe.fd(), native.get(), native.size()) != 0 && errno == ECONNREFUSED;
}

// Empty for an address that has no file.
std::string pathOf(const SocketAddress& address) {
  const std::optional<DomainSocketAddress> domain = address.as<DomainSocketAddress>();
  return domain && !domain->isAbstract() ? domain->path() : "";
}

}  // namespace

void SocketFile::removeIfAbandoned(const SocketAddress& address) {
  const std::string path = pathOf(address);
  if (!isAbandonedSocket(path, address)) return;
  // Two servers may find the same file abandoned. The lock keeps the slower one from removing the faster one's new
  // file.
  const size_t slash = path.rfind('/');
  const std::string parent = slash == std::string::npos ? "." : path.substr(0, slash + 1);
  const FileDescriptor directory(::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (::flock(directory.intValue(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return;
  if (isAbandonedSocket(path, address)) ::unlink(path.c_str());
}

void SocketFile::adopt(const SocketAddress& address) {
  struct stat file{};
  if (::lstat(pathOf(address).c_str(), &file) != 0) return;
  path_ = pathOf(address);
  device_ = file.st_dev;
  inode_ = file.st_ino;
}

// The bound socket holds its inode, so no other file can have got the same number.
void SocketFile::remove() noexcept {
  if (path_.empty()) return;
  struct stat file{};
  if (::lstat(path_.c_str(), &file) == 0 && file.st_dev == device_ && file.st_ino == inode_) ::unlink(path_.c_str());
  path_.clear();
}

}  // namespace netty::internal
