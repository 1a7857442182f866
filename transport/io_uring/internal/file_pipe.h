// FilePipe carries a file region to a socket. One of the kernel's threads fills the pipe, since reading the file may
// block, and the loop empties it, which cannot. For the loop's thread.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/io_uring/internal/ring.h"
#include "netty_cpp/transport/socket/internal/stream_writer.h"

namespace netty::internal {

class FilePipe final : public BackgroundOperation {
 public:
  // `owner` hears when the pipe has been filled. Throws IOException if there are no descriptors to be had.
  FilePipe(Operation::Owner& owner, const FileRegion& region);

  bool isFilling() { return operation().isInFlight(); }
  bool hasNews() const { return held_ > 0 || failure_ != 0; }

  // Starts to fill the pipe from the region's next byte. It must have no news.
  void fill(Ring& ring, const FileRegion& region);
  // Sends what the pipe holds. Gives the count, or zero at the end of the file, or a negative errno.
  int32_t emptyInto(int socket);

 private:
  static constexpr int32_t kEndOfFile = 1;

  void record(Operation& operation, int32_t result, ByteBuf* received) noexcept override;

  Operation::Owner& owner_;
  const FileDescriptor file_;  // A copy, since the region may be gone before the kernel is done.
  FileDescriptor input_;
  FileDescriptor output_;
  int32_t held_ = 0;
  int32_t failure_ = 0;  // A negative errno, or kEndOfFile.
};

}  // namespace netty::internal
