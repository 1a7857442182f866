// A block is a header and its data. The header has the magic, a byte for the method and the size class, and three
// little-endian numbers: the data's size, the original size, and the checksum. An empty block ends the stream.
#include <lz4.h>
#include <lz4hc.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "netty_cpp/handler/codec/compression/internal/block_codec.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_encoder.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace internal {
namespace {

constexpr std::string_view kLz4Magic = "LZ4Block";
constexpr int32_t kLz4HeaderSize = 21;
constexpr uint8_t kLz4Stored = 0x10, kLz4Compressed = 0x20;
// A block of the size class N has at most this many bytes, shifted left by N.
constexpr uint32_t kLz4SmallestClass = 1024;

// lz4-java keeps only 28 bits of the hash.
uint32_t lz4ChecksumOf(std::span<const char> bytes) {
  return XXH32(bytes.data(), bytes.size(), 0x9747B28C) & 0xFFFFFFF;
}

class Lz4Compressor final : public BlockCompressor {
 public:
  Lz4Compressor(bool high, int32_t blockSize, int32_t maxEncodeSize)
      : BlockCompressor(checkInRange(64, kLz4SmallestClass << 15, blockSize, "blockSize"),
                        checkAtLeast(1, maxEncodeSize, "maxEncodeSize")),
        sizeClass_(static_cast<uint8_t>(std::bit_width((blockSize - 1) / kLz4SmallestClass))),
        high_(high) {}

 private:
  int64_t boundFor(int32_t size) const override { return kLz4HeaderSize + LZ4_compressBound(size); }

  void writeBlock(std::string_view block, ByteBuf& out) override {
    const auto size = static_cast<int32_t>(block.size());
    char* const data = reinterpret_cast<char*>(out.writableSpan().data()) + kLz4HeaderSize;
    const std::span<const char> source = block;
    // These give 0 if the data does not shrink, and then it is stored.
    const int packed = high_ ? LZ4_compress_HC(source.data(), data, size, size - 1, LZ4HC_CLEVEL_DEFAULT)
                             : LZ4_compress_default(source.data(), data, size, size - 1);
    writeHeader(out, packed > 0 ? kLz4Compressed : kLz4Stored, packed > 0 ? packed : size, size, lz4ChecksumOf(block));
    packed > 0 ? out.writerIndex(out.writerIndex() + packed) : out.writeBytes(block);
  }
  void writeEnd(ByteBuf& out) override { writeHeader(out, kLz4Stored, 0, 0, 0); }

  void writeHeader(ByteBuf& out, uint8_t method, int32_t dataSize, int32_t originalSize, uint32_t checksum) const {
    out.writeBytes(kLz4Magic).writeByte(method | sizeClass_);
    out.writeIntLE(dataSize).writeIntLE(originalSize).writeIntLE(static_cast<int32_t>(checksum));
  }

  const uint8_t sizeClass_;
  const bool high_;
};

class Lz4Decompressor final : public BlockDecompressor {
 public:
  Lz4Decompressor(bool validates, int32_t maxBlockSize)
      : BlockDecompressor(kLz4HeaderSize), maxBlockSize_(checkMaxWindowSize(maxBlockSize)), validates_(validates) {}

  bool isFinished() const override { return finished_; }

 private:
  [[noreturn]] static void fail(std::string_view fault) {
    throw DecompressionException(fmt::format("an LZ4 block {}", fault));
  }

  void takePart(std::string_view part) override { originalSize_ == 0 ? takeHeader(part) : takeData(part); }

  void takeHeader(std::string_view header) {
    if (!header.starts_with(kLz4Magic)) fail("does not start with LZ4Block, as those of lz4-java do");
    const uint8_t token = header[8];
    const uint32_t dataSize = littleEndianOf(header.substr(9));
    originalSize_ = littleEndianOf(header.substr(13));
    checksum_ = littleEndianOf(header.substr(17));
    isStored_ = (token & 0xF0) == kLz4Stored;
    if (!isStored_ && (token & 0xF0) != kLz4Compressed) fail("has an unknown method");
    if (const uint32_t limit = std::min(maxBlockSize_, kLz4SmallestClass << (token & 0x0F)); originalSize_ > limit)
      fail(fmt::format("of {} bytes is over the limit of {}", originalSize_, limit));
    if (!canHold(dataSize)) fail(fmt::format("of {} bytes cannot have {} of data", originalSize_, dataSize));
    if (originalSize_ > 0) return expect(dataSize);
    if (checksum_ != 0) fail("that ends the stream has a checksum");
    finished_ = true;
    expect(kLz4HeaderSize, /*skipped=*/SIZE_MAX);
  }

  // A byte of LZ4 gives at most 255, so a few bytes cannot claim much memory.
  bool canHold(uint32_t dataSize) const {
    if (isStored_ || originalSize_ == 0) return dataSize == originalSize_;
    return dataSize <= LZ4_COMPRESSBOUND(originalSize_) && originalSize_ <= uint64_t{255} * dataSize;
  }

  void takeData(std::string_view data) {
    const std::span<char> block = newBlock(originalSize_);
    const auto size = static_cast<int>(originalSize_);
    if (isStored_) {
      data.copy(block.data(), block.size());
    } else if (LZ4_decompress_safe(data.data(), block.data(), static_cast<int>(data.size()), size) != size) {
      fail("is corrupt");
    }
    if (validates_ && lz4ChecksumOf(block) != checksum_) fail("has the wrong checksum");
    originalSize_ = 0;
    expect(kLz4HeaderSize);
  }

  const uint32_t maxBlockSize_;
  const bool validates_;
  uint32_t originalSize_ = 0;  // It is 0 while a header is expected.
  uint32_t checksum_ = 0;
  bool isStored_ = false;
  bool finished_ = false;
};

}  // namespace
}  // namespace internal

Lz4FrameDecoder::Lz4FrameDecoder(bool validateChecksums, DecompressionLimits limits)
    : StreamDecoder(std::make_unique<internal::Lz4Decompressor>(validateChecksums, limits.maxWindowSize),
                    limits.maxAllocation) {}

Lz4FrameEncoder::Lz4FrameEncoder(bool highCompressor, int32_t blockSize, int32_t maxEncodeSize)
    : ClosableStreamEncoder(std::make_unique<internal::Lz4Compressor>(highCompressor, blockSize, maxEncodeSize),
                            blockSize) {}

}  // namespace netty
