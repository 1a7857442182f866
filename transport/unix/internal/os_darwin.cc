#ifdef __APPLE__

#include <fcntl.h>
#include <sys/ucred.h>
#include <sys/uio.h>
#include <sys/un.h>

#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal::os {
namespace {

// macOS has no flags for these settings, so they are made once the socket exists.
int prepare(int result) {
  if (result < 0) return -errno;
  FileDescriptor socket(result);
  if (::fcntl(result, F_SETFD, FD_CLOEXEC) != 0 || ::fcntl(result, F_SETFL, O_NONBLOCK) != 0) return -errno;
  // This fails for a connection that has been reset already. A loop's thread blocks SIGPIPE too.
  const int on = 1;
  ::setsockopt(result, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return socket.detach();
}

}  // namespace

const int kSendFlags = MSG_NOSIGNAL;
const int kReceiveDescriptorFlags = 0;
const int kLingerOption = SO_LINGER_SEC;  // SO_LINGER counts clock ticks here.

int openSocket(int family, int type) { return prepare(::socket(family, type, 0)); }

int accept(int listener, NativeAddress& peer) { return prepare(::accept(listener, peer.get(), peer.sizePointer())); }

// The call can send some bytes and still fail with EAGAIN or EINTR.
ssize_t sendFile(int socket, int file, off_t offset, size_t count) {
  auto sent = static_cast<off_t>(count);
  const int result = orErrno(::sendfile(file, socket, offset, &sent, nullptr, 0));
  return result == 0 || ((result == -EAGAIN || result == -EINTR) && sent > 0) ? sent : result;
}

int unsentBytes(int socket) {
  int count = 0;
  socklen_t size = sizeof count;
  return ::getsockopt(socket, SOL_SOCKET, SO_NWRITE, &count, &size) == 0 ? count : -errno;
}

PeerCredentials peerCredentialsOf(const Socket& socket) {
  const auto peer = socket.getOption<xucred>(SOL_LOCAL, LOCAL_PEERCRED, "LOCAL_PEERCRED");
  return {socket.getOption<pid_t>(SOL_LOCAL, LOCAL_PEERPID, "LOCAL_PEERPID"), peer.cr_uid, peer.cr_groups[0]};
}

}  // namespace netty::internal::os

#endif
