// The socket calls whose outcomes matter to a channel. Tests install a subclass to script partial writes and errors.
//
// Each returns what the call does, or a negative errno. None blocks, so none is interrupted.
#pragma once

#include <sys/types.h>
#include <sys/uio.h>

#include <atomic>
#include <cstddef>
#include <span>

#include "netty_cpp/util/native_address.h"

namespace netty::internal {

class SystemCalls {
 public:
  static SystemCalls& current() noexcept { return *current_.load(std::memory_order_acquire); }
  // Null restores the real ones. `calls` must outlive every loop that may have seen it.
  static void install(SystemCalls* calls) noexcept;

  virtual int accept(int fd, NativeAddress& peer);
  virtual int connect(int fd, const NativeAddress& peer);
  virtual ssize_t recv(int fd, std::span<std::byte> into);
  virtual ssize_t send(int fd, std::span<const iovec> pieces);
  virtual ssize_t sendfile(int fd, int file, off_t offset, size_t count);

 protected:
  constexpr SystemCalls() = default;
  ~SystemCalls() = default;

 private:
  struct Real;

  static constinit Real real_;
  static constinit std::atomic<SystemCalls*> current_;
};

}  // namespace netty::internal
