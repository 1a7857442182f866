// A chunk has a byte for its type, three for its size, and then that many. A chunk of data opens with a checksum.
#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <memory>
#include <optional>
#include <utility>

#include "netty_cpp/handler/codec/compression/internal/block_codec.h"
#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_encoder.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"
#include "snappy.h"

namespace netty {
namespace internal {
namespace {

constexpr uint8_t kSnappyCompressed = 0, kSnappyStored = 1, kSnappyFirstSkippable = 0x80, kSnappyIdentifier = 0xFF;
constexpr std::string_view kSnappyMagic = "sNaPpY";
constexpr int32_t kSnappyHeaderSize = 4, kSnappyChecksumSize = 4, kSnappyMaxBlockSize = 64 * 1024;

// It is CRC-32C, masked as the format says.
uint32_t snappyChecksumOf(std::span<const char> bytes) {
  boost::crc_optimal<32, 0x1EDC6F41, UINT32_MAX, UINT32_MAX, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return std::rotr<uint32_t>(crc.checksum(), 15) + 0xA282EAD8;
}

class SnappyCompressor final : public BlockCompressor {
 public:
  explicit SnappyCompressor(int32_t sliceSize)
      : BlockCompressor(checkInRange(1, kSnappyMaxBlockSize, sliceSize, "sliceSize"), INT32_MAX) {}

 private:
  int64_t boundFor(int32_t size) const override {
    const auto data = static_cast<int64_t>(snappy::MaxCompressedLength(size));
    return kSnappyHeaderSize + std::ssize(kSnappyMagic) + kSnappyHeaderSize + kSnappyChecksumSize + data;
  }

  void writeBlock(std::string_view block, ByteBuf& out) override {
    begin(out);
    char* const data = reinterpret_cast<char*>(out.writableSpan().data()) + kSnappyHeaderSize + kSnappyChecksumSize;
    size_t packed = 0;
    snappy::RawCompress(block.data(), block.size(), data, &packed);
    const bool shrinks = packed < block.size();
    const auto size = static_cast<int32_t>(std::min(packed, block.size()));
    out.writeByte(shrinks ? kSnappyCompressed : kSnappyStored).writeMediumLE(kSnappyChecksumSize + size);
    out.writeIntLE(static_cast<int32_t>(snappyChecksumOf(block)));
    shrinks ? out.writerIndex(out.writerIndex() + size) : out.writeBytes(block);
  }
  void writeEnd(ByteBuf& out) override { begin(out); }

  void begin(ByteBuf& out) {
    if (std::exchange(begun_, true)) return;
    out.writeByte(kSnappyIdentifier).writeMediumLE(kSnappyMagic.size()).writeBytes(kSnappyMagic);
  }

  bool begun_ = false;
};

class SnappyDecompressor final : public BlockDecompressor {
 public:
  SnappyDecompressor(bool validates, int32_t maxBlockSize)
      : BlockDecompressor(kSnappyHeaderSize),
        maxBlockSize_(std::min(checkMaxWindowSize(maxBlockSize), kSnappyMaxBlockSize)),
        validates_(validates) {}

  bool isFinished() const override { return identified_ && !type_ && isBetweenParts(); }

 private:
  [[noreturn]] static void fail(std::string_view fault) {
    throw DecompressionException(fmt::format("a Snappy chunk {}", fault));
  }
  static void checkSize(size_t size, size_t limit) {
    if (size > limit) fail(fmt::format("of {} bytes is over the limit of {}", size, limit));
  }

  void takePart(std::string_view part) override {
    if (!type_) return takeHeader(part.front(), littleEndianOf(part.substr(1), 3));
    if (type_ != kSnappyIdentifier) {
      takeData(littleEndianOf(part), part.substr(kSnappyChecksumSize));
    } else if (part != kSnappyMagic) {
      fail("has the wrong stream identifier");
    }
    identified_ = true;
    type_.reset();
    expect(kSnappyHeaderSize);
  }

  void takeHeader(uint8_t type, size_t size) {
    if (type == kSnappyIdentifier) {
      if (size != kSnappyMagic.size()) fail("has the wrong stream identifier");
    } else if (!identified_) {
      fail("comes before the stream identifier");
    } else if (type >= kSnappyFirstSkippable) {
      return expect(kSnappyHeaderSize, /*skipped=*/size);
    } else if (type > kSnappyStored) {
      fail(fmt::format("has the reserved type {}", type));
    } else if (size < kSnappyChecksumSize) {
      fail("is too short for its checksum");
    } else {
      // The library makes data grow by a sixth at worst. Other compressors are allowed more.
      checkSize(size - kSnappyChecksumSize, type == kSnappyStored ? maxBlockSize_ : 2 * maxBlockSize_);
    }
    type_ = type;
    expect(size);
  }

  void takeData(uint32_t checksum, std::string_view data) {
    size_t size = data.size();
    if (type_ == kSnappyCompressed && !snappy::GetUncompressedLength(data.data(), data.size(), &size))
      fail("is corrupt");
    checkSize(size, maxBlockSize_);
    const std::span<char> block = newBlock(size);
    if (type_ == kSnappyStored) {
      data.copy(block.data(), size);
    } else if (!snappy::RawUncompress(data.data(), data.size(), block.data())) {
      fail("is corrupt");
    }
    if (validates_ && checksum != snappyChecksumOf(block)) fail("has the wrong checksum");
  }

  const size_t maxBlockSize_;
  const bool validates_;
  bool identified_ = false;
  std::optional<uint8_t> type_;  // Of the chunk whose header has been read.
};

}  // namespace

const OptionalCoding* snappyCoding() {
  static constexpr OptionalCoding kCoding = {
      [](const CompressionOptions&) -> std::unique_ptr<Compressor> {
        return std::make_unique<SnappyCompressor>(SnappyFrameEncoder::kDefaultSliceSize);
      },
      []() -> std::unique_ptr<Decompressor> {
        return std::make_unique<SnappyDecompressor>(/*validates=*/true, kDefaultMaxWindowSize);
      }};
  return &kCoding;
}

}  // namespace internal

SnappyFrameDecoder::SnappyFrameDecoder(bool validateChecksums, DecompressionLimits limits)
    : StreamDecoder(std::make_unique<internal::SnappyDecompressor>(validateChecksums, limits.maxWindowSize),
                    limits.maxAllocation) {}

SnappyFrameEncoder::SnappyFrameEncoder(int32_t sliceSize)
    : StreamEncoder(std::make_unique<internal::SnappyCompressor>(sliceSize)) {}

}  // namespace netty
