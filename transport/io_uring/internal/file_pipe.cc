#include "netty_cpp/transport/io_uring/internal/file_pipe.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

constexpr int32_t kPipeSize = 256 * 1024;

}  // namespace

FilePipe::FilePipe(Operation::Owner& owner, const FileRegion& region)
    : owner_(owner), file_(::fcntl(region.fd(), F_DUPFD_CLOEXEC, 0)) {
  if (!file_.isOpen()) throw IOException("fcntl(F_DUPFD_CLOEXEC)", {errno, std::generic_category()});
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) throw IOException("pipe2()", {errno, std::generic_category()});
  output_ = FileDescriptor(ends[0]);
  input_ = FileDescriptor(ends[1]);
  ::fcntl(ends[1], F_SETPIPE_SZ, kPipeSize);  // If that is refused, each splice just moves less.
}

void FilePipe::fill(Ring& ring, const FileRegion& region) {
  const auto count = static_cast<int32_t>(std::min<int64_t>(region.remaining(), kPipeSize));
  ring.splice(operation(), file_.intValue(), region.nextOffset(), input_.intValue(), count);
}

void FilePipe::record(Operation& operation, int32_t result, ByteBuf*) noexcept {
  if (isAbandoned()) return;
  if (result > 0) {
    held_ = result;
  } else if (result != -EINTR && result != -EAGAIN) {
    failure_ = result == 0 ? kEndOfFile : result;
  }
  owner_.record(operation, result, nullptr);
}

int32_t FilePipe::emptyInto(int socket) {
  if (failure_ != 0) return failure_ == kEndOfFile ? 0 : failure_;
  // A loop's thread blocks the SIGPIPE that this can raise.
  const auto sent =
      static_cast<int32_t>(::splice(output_.intValue(), nullptr, socket, nullptr, held_, SPLICE_F_NONBLOCK));
  if (sent < 0) return -errno;
  held_ -= sent;
  return sent;
}

}  // namespace netty::internal
