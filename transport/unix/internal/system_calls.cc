#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace netty::internal {

struct SystemCalls::Real final : SystemCalls {};

constinit SystemCalls::Real SystemCalls::real_;
constinit std::atomic<SystemCalls*> SystemCalls::current_ = &real_;

void SystemCalls::install(SystemCalls* calls) noexcept { current_ = calls != nullptr ? calls : &real_; }

int SystemCalls::accept(int fd, NativeAddress& peer) { return os::accept(fd, peer); }

int SystemCalls::connect(int fd, const NativeAddress& peer) {
  return os::orErrno(::connect(fd, peer.get(), peer.size()));
}

ssize_t SystemCalls::sendmsg(int fd, std::span<const iovec> pieces) {
  msghdr header{};
  header.msg_iov = const_cast<iovec*>(pieces.data());
  header.msg_iovlen = static_cast<decltype(header.msg_iovlen)>(pieces.size());
  return os::orErrno(::sendmsg(fd, &header, os::kSendFlags));
}

ssize_t SystemCalls::sendfile(int fd, int file, off_t offset, size_t count) {
  return os::sendFile(fd, file, offset, count);
}

}  // namespace netty::internal
