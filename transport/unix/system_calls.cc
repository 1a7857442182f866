#include "netty_cpp/transport/unix/system_calls.h"

#include <sys/sendfile.h>
#include <sys/socket.h>

#include <cerrno>

namespace netty::internal {
namespace {

template <class T>
T orErrno(T result) {
  return result >= 0 ? result : -errno;
}

}  // namespace

struct SystemCalls::Real final : SystemCalls {};

constinit SystemCalls::Real SystemCalls::real_;
constinit std::atomic<SystemCalls*> SystemCalls::current_ = &real_;

void SystemCalls::install(SystemCalls* calls) noexcept { current_ = calls != nullptr ? calls : &real_; }

int SystemCalls::accept(int fd, NativeAddress& peer) {
  return orErrno(::accept4(fd, peer.get(), peer.sizePointer(), SOCK_NONBLOCK | SOCK_CLOEXEC));
}

int SystemCalls::connect(int fd, const NativeAddress& peer) { return orErrno(::connect(fd, peer.get(), peer.size())); }

ssize_t SystemCalls::recv(int fd, std::span<std::byte> into) {
  return orErrno(::recv(fd, into.data(), into.size(), 0));
}

ssize_t SystemCalls::send(int fd, std::span<const iovec> pieces) {
  // send() spares the kernel from copying a header and an array.
  if (pieces.size() == 1) return orErrno(::send(fd, pieces[0].iov_base, pieces[0].iov_len, MSG_NOSIGNAL));
  msghdr header{};
  header.msg_iov = const_cast<iovec*>(pieces.data());
  header.msg_iovlen = pieces.size();
  return orErrno(::sendmsg(fd, &header, MSG_NOSIGNAL));
}

// It has no MSG_NOSIGNAL, which is why loops block SIGPIPE.
ssize_t SystemCalls::sendfile(int fd, int file, off_t offset, size_t count) {
  return orErrno(::sendfile(fd, file, &offset, count));
}

}  // namespace netty::internal
