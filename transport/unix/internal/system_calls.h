// The socket calls whose outcomes matter to a channel. Tests install a subclass to script partial writes and errors.
//
// Each returns what the call does, or a negative errno. None blocks, but callers allow for EINTR all the same.
#pragma once

#include <sys/socket.h>
#include <sys/types.h>
#include <sys/uio.h>

#include <atomic>
#include <cstddef>
#include <span>

#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/util/internal/native_address.h"

namespace netty::internal {

class SystemCalls {
 public:
  static SystemCalls& current() noexcept { return *current_.load(std::memory_order_acquire); }
  // Null restores the real ones. `calls` must outlive every loop that may have seen it.
  static void install(SystemCalls* calls) noexcept;

  virtual int accept(int fd, NativeAddress& peer);
  virtual int connect(int fd, const NativeAddress& peer);
  // These two are inline because every return after a system call is mispredicted, and the compiler can spare one.
  virtual ssize_t recv(int fd, std::span<std::byte> into) {
    return os::orErrno(::recv(fd, into.data(), into.size(), 0));
  }
  virtual ssize_t send(int fd, std::span<const iovec> pieces) {
    // send() spares the kernel from copying a header and an array.
    if (pieces.size() != 1) return sendmsg(fd, pieces);
    return os::orErrno(::send(fd, pieces[0].iov_base, pieces[0].iov_len, os::kSendFlags));
  }
  virtual ssize_t sendfile(int fd, int file, off_t offset, size_t count);

 protected:
  constexpr SystemCalls() = default;
  ~SystemCalls() = default;

 private:
  struct Real;

  static ssize_t sendmsg(int fd, std::span<const iovec> pieces);

  static constinit Real real_;
  static constinit std::atomic<SystemCalls*> current_;
};

}  // namespace netty::internal
