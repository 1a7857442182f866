#include "netty_cpp/handler/stream/chunked_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

[[noreturn]] void failCall(const char* call, const std::string& path) {
  const std::error_code code(errno, std::system_category());
  throw IOException(fmt::format("{}({})", call, path), code);
}

}  // namespace

ChunkedFile::ChunkedFile(const std::string& path, int32_t chunkSize) : path_(path), chunkSize_(chunkSize) {
  internal::checkAtLeast(1, chunkSize, "chunkSize");
  if (path.find('\0') != std::string::npos) throw IllegalArgumentException("a path cannot contain a NUL");
  // Without O_NONBLOCK, opening a FIFO would wait for its writer.
  const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0) failCall("open", path);
  file_ = FileDescriptor(fd);
  measure();
}

ChunkedFile::ChunkedFile(const std::string& path, int64_t offset, int64_t length, int32_t chunkSize)
    : ChunkedFile(path, chunkSize) {
  narrow(offset, length);
}

ChunkedFile::ChunkedFile(FileDescriptor file, int32_t chunkSize)
    : path_(fmt::format("descriptor {}", file.intValue())), file_(std::move(file)), chunkSize_(chunkSize) {
  internal::checkAtLeast(1, chunkSize, "chunkSize");
  measure();
}

ChunkedFile::ChunkedFile(FileDescriptor file, int64_t offset, int64_t length, int32_t chunkSize)
    : ChunkedFile(std::move(file), chunkSize) {
  narrow(offset, length);
}

void ChunkedFile::measure() {
  struct stat status{};
  if (::fstat(file_.intValue(), &status) != 0) failCall("fstat", path_);
  if (!S_ISREG(status.st_mode)) throw IOException(path_ + " is not a regular file");
  end_ = status.st_size;
}

void ChunkedFile::narrow(int64_t offset, int64_t length) {
  if (offset < 0 || length < 0 || length > INT64_MAX - offset) {
    throw IllegalArgumentException(fmt::format("{} bytes at offset {} are not a part of a file", length, offset));
  }
  start_ = offset_ = offset;
  end_ = offset + length;
}

Message ChunkedFile::readChunk(ByteBufAllocator& allocator) {
  if (isEndOfInput()) return {};
  ByteBuf chunk = allocator.buffer(static_cast<int32_t>(std::min<int64_t>(chunkSize_, end_ - offset_)));
  ssize_t count = 0;
  do {
    count = ::pread(file_.intValue(), chunk.writableSpan().data(), chunk.capacity(), offset_);
  } while (count < 0 && errno == EINTR);
  if (count < 0) failCall("pread", path_);
  if (count == 0) throw IOException(fmt::format("{} has no byte {}, but should reach {}", path_, offset_, end_));
  offset_ += count;
  return std::move(chunk.writerIndex(static_cast<int32_t>(count)));
}

}  // namespace netty
