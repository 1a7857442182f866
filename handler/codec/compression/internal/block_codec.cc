#include "netty_cpp/handler/codec/compression/internal/block_codec.h"

#include <algorithm>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// A connection keeps the memory for blocks of the usual size, but not that for one large block.
void clearAndShrink(std::string& bytes) {
  constexpr size_t kMostKept = 256 * 1024;
  bytes.clear();
  if (bytes.capacity() > kMostKept) bytes.shrink_to_fit();
}

}  // namespace

ByteBuf BlockCompressor::compress(ByteBufAllocator& alloc, std::string_view input) {
  const auto size = static_cast<int32_t>(input.size());
  const int32_t fullBlocks = size / blockSize_, rest = size % blockSize_;
  const int64_t bound = (fullBlocks > 0 ? fullBlocks * boundFor(blockSize_) : 0) + (rest > 0 ? boundFor(rest) : 0);
  if (bound > maxEncodeSize_) {
    throw CompressionException(
        fmt::format("{} bytes might compress to {}, and maxEncodeSize is {}", size, bound, maxEncodeSize_));
  }
  // The buffer grows with the output, since one of the bound's size would hold much idle memory until it is sent.
  ByteBuf out = alloc.buffer(static_cast<int32_t>(boundFor(std::min(size, blockSize_))));
  while (!input.empty()) {
    const std::string_view block = input.substr(0, blockSize_);
    input.remove_prefix(block.size());
    out.ensureWritable(static_cast<int32_t>(boundFor(static_cast<int32_t>(block.size()))));
    writeBlock(block, out);
  }
  return out;
}

ByteBuf BlockCompressor::finish(ByteBufAllocator& alloc, std::string_view input) {
  ByteBuf out = compress(alloc, input);
  writeEnd(out);
  return out;
}

void BlockDecompressor::decompress(std::string_view& input, ByteBuf& out, int32_t room) {
  begun_ = begun_ || !input.empty();
  while (room > 0) {
    if (!unsent_.empty()) {
      const std::string_view piece = unsent_.substr(0, room);
      out.writeBytes(piece);
      room -= static_cast<int32_t>(piece.size());
      unsent_.remove_prefix(piece.size());
      if (unsent_.empty()) clearAndShrink(block_);
    } else if (input.empty()) {
      return;
    } else {
      readPart(input);
    }
  }
}

void BlockDecompressor::readPart(std::string_view& input) {
  const std::string_view taken = input.substr(0, skipped_ > 0 ? skipped_ : expected_ - gathered_.size());
  input.remove_prefix(taken.size());
  if (skipped_ > 0) {
    skipped_ -= taken.size();
  } else if (taken.size() == expected_) {
    takePart(taken);
  } else if (gathered_.append(taken).size() == expected_) {
    takePart(gathered_);
    clearAndShrink(gathered_);
  }
  unsent_ = block_;
}

void BlockDecompressor::expect(size_t size, size_t skipped) {
  expected_ = size;
  skipped_ = skipped;
}

std::span<char> BlockDecompressor::newBlock(size_t size) {
  block_.resize(size);
  return block_;
}

uint32_t littleEndianOf(std::string_view bytes, size_t width) {
  uint32_t value = 0;
  while (width > 0) value = value << 8 | static_cast<uint8_t>(bytes[--width]);
  return value;
}

}  // namespace netty::internal
