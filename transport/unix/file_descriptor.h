// FileDescriptor, the move-only owner of a descriptor.
#pragma once

#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {

class FileDescriptor {
 public:
  FileDescriptor() noexcept = default;
  // Takes over `fd`. A negative one means none.
  explicit FileDescriptor(int fd) noexcept : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(other.detach()) {}
  FileDescriptor& operator=(FileDescriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor() { close(); }

  int intValue() const noexcept { return fd_; }
  bool isOpen() const noexcept { return fd_ >= 0; }
  void close() noexcept;
  // Leaves closing to the caller.
  [[nodiscard]] int detach() noexcept { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

}  // namespace netty
