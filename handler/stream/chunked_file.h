// ChunkedFile, a regular file or a part of one as a ChunkedInput. It reads on the handler's executor, which waits for
// the disk. A file that turns out shorter than was promised fails the write with IOException.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/handler/stream/chunked_input.h"
#include "netty_cpp/transport/unix/file_descriptor.h"

namespace netty {

class ChunkedFile : public ChunkedInput {
 public:
  static constexpr int32_t kDefaultChunkSize = 8192;

  // These throw IOException if the file cannot be opened, or is not a regular one.
  explicit ChunkedFile(const std::string& path, int32_t chunkSize = kDefaultChunkSize);
  ChunkedFile(const std::string& path, int64_t offset, int64_t length, int32_t chunkSize);
  // The same for a file that is open already, which they take over. They neither use nor move its own position.
  explicit ChunkedFile(FileDescriptor file, int32_t chunkSize = kDefaultChunkSize);
  ChunkedFile(FileDescriptor file, int64_t offset, int64_t length, int32_t chunkSize);

  int64_t startOffset() const { return start_; }
  int64_t endOffset() const { return end_; }
  int64_t currentOffset() const { return offset_; }

  bool isEndOfInput() override { return offset_ == end_ || !file_.isOpen(); }
  Message readChunk(ByteBufAllocator& allocator) override;
  void close() override { file_.close(); }
  int64_t length() const override { return end_ - start_; }
  int64_t progress() const override { return offset_ - start_; }

 private:
  void measure();
  void narrow(int64_t offset, int64_t length);

  const std::string path_;  // For messages.
  FileDescriptor file_;
  const int32_t chunkSize_;
  int64_t start_ = 0;
  int64_t offset_ = 0;
  int64_t end_ = 0;
};

}  // namespace netty
