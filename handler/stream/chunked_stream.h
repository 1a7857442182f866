// ChunkedStream, a std::istream as a ChunkedInput. It owns the stream, and reads it on the handler's executor, so the
// stream should not block for long. A stream that fails, or never opened, fails the write with IOException.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>

#include "netty_cpp/handler/stream/chunked_input.h"

namespace netty {

class ChunkedStream : public ChunkedInput {
 public:
  static constexpr int32_t kDefaultChunkSize = 8192;

  explicit ChunkedStream(std::unique_ptr<std::istream> in, int32_t chunkSize = kDefaultChunkSize);
  ~ChunkedStream() override;

  int64_t transferredBytes() const { return transferred_; }

  bool isEndOfInput() override;
  Message readChunk(ByteBufAllocator& allocator) override;
  void close() override;
  int64_t progress() const override { return transferred_; }

 private:
  std::unique_ptr<std::istream> in_;
  const int32_t chunkSize_;
  int64_t transferred_ = 0;
};

}  // namespace netty
