// DataFile: the file behind an HttpData. Internal. One thread at a time. Failures throw IOException.
//
// A temporary one goes with this object. Where the system allows, it has no name until one is needed, so that it also
// goes with a process that is killed.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/transport/unix/file_descriptor.h"

namespace netty::internal {

class DataFile {
 public:
  // A file without a name lasts only while it is open. When the process has more than this many, rest() names one.
  static constexpr int32_t kMaxNameless = 256;

  // An empty `folder` is the system's.
  static std::unique_ptr<DataFile> createIn(const std::string& folder);
  // Somebody else's regular file, which is only read.
  static std::unique_ptr<DataFile> borrow(const std::string& path);
  static std::string folderOf(const std::string& path);

  DataFile() = default;
  DataFile(const DataFile&) = delete;
  ~DataFile() { forgetName(); }

  int64_t size() const { return size_; }
  void append(std::string_view bytes);
  // Exactly that many bytes.
  ByteBuf read(int64_t offset, int32_t length);
  // Gives up the descriptor until the next read. Nothing may be appended afterwards.
  void rest();

  // Names the file if it has no name.
  const std::string& path();
  bool isAt(const std::string& path) const;
  // Afterwards the file is not temporary. False if it may not replace what is at `dest`.
  bool moveTo(const std::string& dest, bool replaces);

 private:
  enum class Kind : uint8_t { kNameless, kTemporary, kLasting };

  // These two are false, with errno set, if the call fails.
  bool linkTo(const std::string& dest) const;
  bool renameTo(const std::string& dest);
  void replace(const std::string& dest);
  // Removes a temporary name, and takes the file to be a lasting one.
  void forgetName() noexcept;

  FileDescriptor descriptor_;
  std::string path_;  // Of the folder, while the file has no name.
  int64_t size_ = 0;
  Kind kind_ = Kind::kLasting;
  bool isReopened_ = false;  // Then a read that reaches the end closes the file again.
};

}  // namespace netty::internal
