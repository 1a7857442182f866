#include "netty_cpp/handler/codec/http/multipart/internal/data_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http/multipart/internal/random_token.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

std::atomic<int32_t> namelessFiles = 0;

// The path is escaped, since a peer may have chosen some of it.
[[noreturn]] void failFileCall(const char* call, const std::string& path) {
  const std::error_code code(errno, std::system_category());
  throw IOException(std::string(call) + "(" + http::excerpt(path) + ")", code);
}

void checkPath(const std::string& path) {
  if (path.find('\0') != path.npos) throw IllegalArgumentException("a path cannot contain a NUL");
}

std::string temporaryNameIn(const std::string& folder) { return folder + "/.upload-" + newRandomToken(); }

FileDescriptor openFile(const std::string& path, int flags) {
  return FileDescriptor(::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0600));
}

FileDescriptor openToRead(const std::string& path) {
  // Without O_NONBLOCK, opening a FIFO would wait for its writer.
  FileDescriptor file = openFile(path, O_RDONLY | O_NONBLOCK);
  if (!file.isOpen()) failFileCall("open", path);
  return file;
}

// Only Linux has such files, not on every file system, and only /proc can give one a name later.
FileDescriptor openNameless([[maybe_unused]] const std::string& folder) {
#ifdef O_TMPFILE
  static const bool canBeNamed = ::access("/proc/self/fd", X_OK) == 0;
  if (canBeNamed) return openFile(folder, O_TMPFILE | O_RDWR);
#endif
  return {};
}

}  // namespace

std::unique_ptr<DataFile> DataFile::createIn(const std::string& folder) {
  checkPath(folder);
  auto file = std::make_unique<DataFile>();
  const char* usual = std::getenv("TMPDIR");
  file->path_ = !folder.empty() ? folder : usual != nullptr && *usual != '\0' ? usual : "/tmp";
  file->descriptor_ = openNameless(file->path_);
  if (file->descriptor_.isOpen()) {
    file->kind_ = Kind::kNameless;
    ++namelessFiles;
    return file;
  }
  file->path_ = temporaryNameIn(file->path_);
  file->descriptor_ = openFile(file->path_, O_CREAT | O_EXCL | O_RDWR);
  if (!file->descriptor_.isOpen()) failFileCall("open", file->path_);
  file->kind_ = Kind::kTemporary;
  return file;
}

std::unique_ptr<DataFile> DataFile::borrow(const std::string& path) {
  checkPath(path);
  const FileDescriptor opened = openToRead(path);
  struct stat status{};
  if (::fstat(opened.intValue(), &status) != 0) failFileCall("fstat", path);
  if (!S_ISREG(status.st_mode)) throw IOException(http::excerpt(path) + " is not a regular file");
  auto file = std::make_unique<DataFile>();
  file->path_ = path;
  file->size_ = status.st_size;
  return file;
}

std::string DataFile::folderOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == path.npos ? "." : path.substr(0, slash + 1);
}

// The size changes only if all is written, so that a failed call can be made again.
void DataFile::append(std::string_view bytes) {
  int64_t end = size_;
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(descriptor_.intValue(), bytes.data(), bytes.size(), end);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) failFileCall("pwrite", path_);
    bytes.remove_prefix(count);
    end += count;
  }
  size_ = end;
}

ByteBuf DataFile::read(int64_t offset, int32_t length) {
  if (!descriptor_.isOpen()) {
    descriptor_ = openToRead(path_);
    isReopened_ = true;
  }
  const int fd = descriptor_.intValue();
  ByteBuf bytes = ByteBufAllocator::defaultAllocator().buffer(length);
  for (int32_t done = 0; done < length;) {
    const ssize_t count = ::pread(fd, bytes.writableSpan().data() + done, length - done, offset + done);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) failFileCall("pread", path_);
    if (count == 0) throw IOException(http::excerpt(path_) + " no longer has " + std::to_string(size_) + " bytes");
    done += static_cast<int32_t>(count);
  }
  if (isReopened_ && offset + length == size_) descriptor_.close();
  return std::move(bytes.writerIndex(length));
}

void DataFile::rest() {
  if (kind_ == Kind::kNameless && namelessFiles <= kMaxNameless) return;
  path();
  descriptor_.close();
}

const std::string& DataFile::path() {
  if (kind_ != Kind::kNameless) return path_;
  std::string name = temporaryNameIn(path_);
  if (!linkTo(name)) failFileCall("linkat", name);
  forgetName();
  path_ = std::move(name);
  kind_ = Kind::kTemporary;
  return path_;
}

void DataFile::forgetName() noexcept {
  if (kind_ == Kind::kNameless) --namelessFiles;
  if (kind_ == Kind::kTemporary) ::unlink(path_.c_str());
  kind_ = Kind::kLasting;
}

// linkat() neither replaces nor follows what is at `dest`.
bool DataFile::linkTo(const std::string& dest) const {
  const std::string source =
      kind_ == Kind::kNameless ? "/proc/self/fd/" + std::to_string(descriptor_.intValue()) : path_;
  return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, dest.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool DataFile::renameTo(const std::string& dest) {
  if (std::rename(path().c_str(), dest.c_str()) != 0) return false;
  kind_ = Kind::kLasting;
  return true;
}

// A file that is not ours is copied, so that its owner keeps it.
void DataFile::replace(const std::string& dest) {
  if (kind_ != Kind::kLasting) {
    if (renameTo(dest)) return;
    if (errno != EXDEV) failFileCall("rename", dest);
  }
  constexpr int64_t kPieceSize = 256 * 1024;
  const std::unique_ptr<DataFile> copy = createIn(folderOf(dest));
  while (copy->size() < size_) {
    const ByteBuf piece = read(copy->size(), static_cast<int32_t>(std::min(kPieceSize, size_ - copy->size())));
    copy->append(piece.readableView());
  }
  if (!copy->renameTo(dest)) failFileCall("rename", dest);
}

bool DataFile::isAt(const std::string& path) const {
  std::error_code missing;
  return kind_ != Kind::kNameless && std::filesystem::equivalent(path_, path, missing);
}

bool DataFile::moveTo(const std::string& dest, bool replaces) {
  checkPath(dest);
  if (replaces) {
    replace(dest);
  } else if (kind_ == Kind::kLasting || !linkTo(dest)) {
    // The name is taken, or no link can be made there. In that case an empty file holds the name for the content.
    if (const FileDescriptor holder = openFile(dest, O_CREAT | O_EXCL | O_WRONLY); !holder.isOpen()) {
      if (errno == EEXIST) return false;
      failFileCall("open", dest);
    }
    try {
      replace(dest);
    } catch (...) {
      ::unlink(dest.c_str());
      throw;
    }
  }
  forgetName();
  path_ = dest;
  descriptor_.close();
  return true;
}

}  // namespace netty::internal
