#include "netty_cpp/transport/unix/default_file_region.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

FileDescriptor openToRead(const std::string& path) {
  if (path.find('\0') != std::string::npos) throw IllegalArgumentException("the path has a NUL in it");
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.isOpen()) return file;
  const std::error_code code(errno, std::generic_category());
  throw IOException("open(" + path + ")", code);
}

}  // namespace

FileRegion::FileRegion(FileDescriptor file, int64_t position, int64_t count)
    : file_(std::move(file)), position_(position), count_(count) {
  struct stat status{};
  if (::fstat(fd(), &status) != 0) throw IOException("fstat()", {errno, std::generic_category()});
  if (!S_ISREG(status.st_mode)) throw IOException("a file region needs a regular file");
  if (count == kToTheEnd) count_ = status.st_size;
  if (position < 0 || count_ < 0 || count_ > INT64_MAX - position) {
    throw IllegalArgumentException(fmt::format("no file has {} bytes at position {}", count_, position));
  }
}

std::string FileRegion::toString() const {
  return fmt::format("FileRegion(position: {}, count: {}, transferred: {})", position_, count_, transferred());
}

DefaultFileRegion::DefaultFileRegion(const std::string& path, int64_t position, int64_t count)
    : FileRegion(openToRead(path), position, count) {}

}  // namespace netty
