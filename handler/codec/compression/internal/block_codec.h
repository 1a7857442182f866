// The bases of the codings whose streams are series of blocks that are compressed apart. Internal. One thread at a
// time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/compression/internal/compressor.h"
#include "netty_cpp/handler/codec/compression/internal/decompressor.h"

namespace netty::internal {

class BlockCompressor : public Compressor {
 public:
  // Throws CompressionException, and changes nothing, if the output might be larger than maxEncodeSize.
  ByteBuf compress(ByteBufAllocator& alloc, std::string_view input) final;
  ByteBuf finish(ByteBufAllocator& alloc, std::string_view input) final;

 protected:
  BlockCompressor(int32_t blockSize, int32_t maxEncodeSize) : blockSize_(blockSize), maxEncodeSize_(maxEncodeSize) {}

  // The most that writeBlock() adds for a block of this size.
  virtual int64_t boundFor(int32_t size) const = 0;
  // The block is not empty, and `out` has room for its bound.
  virtual void writeBlock(std::string_view block, ByteBuf& out) = 0;
  virtual void writeEnd(ByteBuf& out) = 0;

 private:
  const int32_t blockSize_;
  const int32_t maxEncodeSize_;
};

// It gathers each part of the input that the subclass expects, such as a header, and hands out each block in pieces.
// The memory for a part grows as its bytes arrive.
class BlockDecompressor : public Decompressor {
 public:
  void decompress(std::string_view& input, ByteBuf& out, int32_t room) final;
  bool hasBegun() const final { return begun_; }
  bool keepsOutputOnFailure() const final { return true; }

 protected:
  explicit BlockDecompressor(size_t firstPartSize) : expected_(firstPartSize) {}

  // Takes the bytes that were expected. It calls expect() unless the next part has the same size.
  virtual void takePart(std::string_view part) = 0;

  // The next part has `size` bytes, at least one, and comes after `skipped` bytes that are dropped.
  void expect(size_t size, size_t skipped = 0);
  // Room for the output of the present part. It is handed out if takePart() does not throw.
  std::span<char> newBlock(size_t size);
  bool isBetweenParts() const { return gathered_.empty() && skipped_ == 0 && unsent_.empty(); }

 private:
  void readPart(std::string_view& input);

  std::string gathered_;  // The start of a part that did not come whole.
  std::string block_;
  std::string_view unsent_;  // The end of block_.
  size_t expected_;
  size_t skipped_ = 0;
  bool begun_ = false;
};

// The number that opens `bytes`, with the lowest of its `width` bytes first.
uint32_t littleEndianOf(std::string_view bytes, size_t width = 4);

}  // namespace netty::internal
