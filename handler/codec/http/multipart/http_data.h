// HttpData: the content of a form's entry, in memory or in a temporary file.
//
// Ownership: the temporary file goes with the last Ref, unless it has been renamed. Only its owner may read it.
// Threads: one at a time. Whatever touches a file waits for the disk, and throws IOException if that fails.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/handler/codec/http/multipart/interface_http_data.h"
#include "netty_cpp/util/charset_util.h"

namespace netty {
namespace internal {

class DataFile;

}  // namespace internal

// Where content is kept.
struct HttpDataStorage {
  static constexpr int64_t kMemory = INT64_MAX;
  static constexpr int64_t kDisk = -1;

  // Content moves to a file when it grows past this.
  int64_t limitSize = kMemory;
  // The folder of that file. By default it is $TMPDIR, or else /tmp.
  std::string baseDir = {};
};

class HttpData : public InterfaceHttpData, public virtual ByteBufHolder {
 public:
  ~HttpData() override;

  const std::string& getName() const final { return name_; }
  Charset getCharset() const { return charset_; }
  void setCharset(Charset charset) { charset_ = charset; }

  int64_t length() const { return length_; }
  // The length that the sender has declared, or 0. Nothing holds the content to it.
  int64_t definedLength() const { return definedLength_; }
  bool isCompleted() const { return completed_; }
  bool isInMemory() const { return file_ == nullptr && storage_.limitSize >= 0; }

  // Negative for no limit. checkSize(), and so each way to add content, throws IOException past it.
  int64_t getMaxSize() const { return maxSize_; }
  void setMaxSize(int64_t maxSize) { maxSize_ = maxSize; }
  void checkSize(int64_t newSize) const;

  // A decoder calls this for each piece, so a subclass may override it to send an upload elsewhere as it arrives.
  virtual void addContent(ByteBuf buffer, bool last);
  // These replace the content, and complete it. A file is read only when needed, and is never deleted.
  void setContent(ByteBuf buffer);
  void setContent(std::istream& stream);
  void setContentFromFile(const std::string& path);
  // Java's delete(): frees the content now, and leaves none.
  void deleteContent();

  // These read all of the content into memory. getString() gives UTF-8, in which malformed bytes are replaced.
  std::string get() const;
  ByteBuf getByteBuf() const;
  std::string getString() const { return getString(charset_); }
  std::string getString(Charset encoding) const;
  ByteBuf& content() final;
  const ByteBuf& content() const final { return const_cast<HttpData*>(this)->content(); }
  // The next bytes, at most `length` of them. After the last it gives an empty buffer, and starts again.
  ByteBuf getChunk(int32_t length);
  // The same from an offset, which leaves getChunk() where it is.
  ByteBuf getChunk(int64_t offset, int32_t length) const;

  // The path of the file. Throws IOException if the content is in memory.
  std::string getFile();
  // Makes the content a file at `dest`, and replaces a file or a link that is there. Between file systems, or
  // from a file that is not temporary, the content is copied. It is always true, since a failure throws.
  // The content must be complete.
  bool renameTo(const std::string& dest) { return moveTo(dest, /*replaces=*/true); }
  // The same, but it is false, and changes nothing, if anything is at `dest`.
  [[nodiscard]] bool renameToNew(const std::string& dest) { return moveTo(dest, /*replaces=*/false); }

 protected:
  HttpData(std::string name, Charset charset, int64_t definedLength, HttpDataStorage storage);

  const HttpDataStorage& storage() const { return storage_; }
  // For replace(): gives `other` that content, and this object's limit.
  Ref<ByteBufHolder> completeCopy(Ref<HttpData> other, ByteBuf content) const;

 private:
  bool moveTo(const std::string& dest, bool replaces);
  // A temporary file in that folder, with what is in memory.
  std::unique_ptr<internal::DataFile> spill(const std::string& folder) const;

  const std::string name_;
  const HttpDataStorage storage_;
  const int64_t definedLength_;
  int64_t maxSize_ = -1;
  int64_t length_ = 0;
  int64_t chunkOffset_ = 0;
  ByteBuf bytes_;  // The content, or what content() has read of a file. It is invalid while there is neither.
  std::unique_ptr<internal::DataFile> file_;
  Charset charset_;
  bool completed_ = false;
};

}  // namespace netty
