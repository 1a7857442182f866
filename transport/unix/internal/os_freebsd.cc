#ifdef __FreeBSD__

#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/ucred.h>
#include <sys/uio.h>
#include <sys/un.h>

#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal::os {

const int kSendFlags = MSG_NOSIGNAL;
const int kReceiveDescriptorFlags = MSG_CMSG_CLOEXEC;
const int kLingerOption = SO_LINGER;

int openSocket(int family, int type) { return orErrno(::socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)); }

int accept(int listener, NativeAddress& peer) {
  return orErrno(::accept4(listener, peer.get(), peer.sizePointer(), SOCK_NONBLOCK | SOCK_CLOEXEC));
}

// The call can send some bytes and still fail with EAGAIN or EINTR.
ssize_t sendFile(int socket, int file, off_t offset, size_t count) {
  off_t sent = 0;
  const int result = orErrno(::sendfile(file, socket, offset, count, nullptr, &sent, 0));
  return result == 0 || ((result == -EAGAIN || result == -EINTR) && sent > 0) ? sent : result;
}

int unsentBytes(int socket) {
  int count = 0;
  return ::ioctl(socket, FIONWRITE, &count) == 0 ? count : -errno;
}

PeerCredentials peerCredentialsOf(const Socket& socket) {
  const auto peer = socket.getOption<xucred>(SOL_LOCAL, LOCAL_PEERCRED, "LOCAL_PEERCRED");
  return {peer.cr_pid, peer.cr_uid, peer.cr_groups[0]};
}

}  // namespace netty::internal::os

#endif
