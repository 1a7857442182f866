#include "netty_cpp/transport/unix/internal/system_calls.h"

#include <sys/sendfile.h>

namespace netty::internal {

struct SystemCalls::Real final : SystemCalls {};

constinit SystemCalls::Real SystemCalls::real_;
constinit std::atomic<SystemCalls*> SystemCalls::current_ = &real_;

void SystemCalls::install(SystemCalls* calls) noexcept { current_ = calls != nullptr ? calls : &real_; }

int SystemCalls::accept(int fd, NativeAddress& peer) {
  return orErrno(::accept4(fd, peer.get(), peer.sizePointer(), SOCK_NONBLOCK | SOCK_CLOEXEC));
}

int SystemCalls::connect(int fd, const NativeAddress& peer) { return orErrno(::connect(fd, peer.get(), peer.size())); }

ssize_t SystemCalls::sendmsg(int fd, std::span<const iovec> pieces) {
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
