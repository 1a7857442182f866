// DefaultFileRegion, a message for part of a file, which a stream socket sends without copying it through the process.
//
//   ctx.writeAndFlush(make<DefaultFileRegion>(path));
//
// It is counted, owns its descriptor, and is good for one write. It keeps its place among other writes, but its bytes
// pass no encoder and do not count against the water marks. If the file turns out shorter, the write fails and the
// channel closes. Reading the file can block the loop, except on io_uring.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "netty_cpp/transport/unix/file_descriptor.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class FileRegion : public ReferenceCounted {
 public:
  int64_t position() const { return position_; }
  int64_t count() const { return count_; }
  int64_t transferred() const { return transferred_; }
  std::string toString() const override;

  // For transports.
  int fd() const { return file_.intValue(); }
  int64_t nextOffset() const { return position_ + transferred_; }
  int64_t remaining() const { return count_ - transferred_; }
  void addTransferred(int64_t count) { transferred_ += count; }

 protected:
  static constexpr int64_t kToTheEnd = INT64_MIN;

  FileRegion(FileDescriptor file, int64_t position, int64_t count);

 private:
  const FileDescriptor file_;
  const int64_t position_;
  int64_t count_;
  std::atomic<int64_t> transferred_ = 0;
};

// These throw IOException if the file cannot be opened or is not a regular one, and IllegalArgumentException for a
// negative position or count.
class DefaultFileRegion final : public FileRegion {
 public:
  // The whole file.
  explicit DefaultFileRegion(const std::string& path) : DefaultFileRegion(path, 0, kToTheEnd) {}
  explicit DefaultFileRegion(FileDescriptor file) : FileRegion(std::move(file), 0, kToTheEnd) {}
  DefaultFileRegion(const std::string& path, int64_t position, int64_t count);
  DefaultFileRegion(FileDescriptor file, int64_t position, int64_t count)
      : FileRegion(std::move(file), position, count) {}
};

}  // namespace netty
