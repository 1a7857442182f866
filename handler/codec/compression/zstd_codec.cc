#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>

#include "netty_cpp/handler/codec/compression/internal/block_codec.h"
#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/handler/codec/compression/zstd_decoder.h"
#include "netty_cpp/handler/codec/compression/zstd_encoder.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace internal {
namespace {

template <class Failure>
size_t checkZstd(size_t result) {
  if (ZSTD_isError(result) != 0) throw Failure(fmt::format("Zstandard failed: {}", ZSTD_getErrorName(result)));
  return result;
}

class ZstdCompressor final : public BlockCompressor {
 public:
  explicit ZstdCompressor(const CompressionOptions& options)
      : BlockCompressor(options.blockSize(), options.maxEncodeSize()) {
    if (!context_) throw std::bad_alloc();
    set(ZSTD_c_compressionLevel, options.compressionLevel());
    set(ZSTD_c_checksumFlag, 1);
    // The highest levels would give a large block a window of over 8 MiB, which HTTP forbids: RFC 9659.
    if (options.compressionLevel() > 19) set(ZSTD_c_windowLog, 23);
  }

 private:
  void set(ZSTD_cParameter parameter, int value) {
    checkZstd<CompressionException>(ZSTD_CCtx_setParameter(context_.get(), parameter, value));
  }

  int64_t boundFor(int32_t size) const override { return static_cast<int64_t>(ZSTD_compressBound(size)); }
  void writeBlock(std::string_view block, ByteBuf& out) override {
    const std::span<std::byte> room = out.writableSpan();
    const size_t size = checkZstd<CompressionException>(
        ZSTD_compress2(context_.get(), room.data(), room.size(), block.data(), block.size()));
    out.writerIndex(out.writerIndex() + static_cast<int32_t>(size));
    begun_ = true;
  }
  // A stream needs at least one frame.
  void writeEnd(ByteBuf& out) override {
    if (begun_) return;
    out.ensureWritable(static_cast<int32_t>(boundFor(0)));
    writeBlock("", out);
  }

  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_ = {ZSTD_createCCtx(), ZSTD_freeCCtx};
  bool begun_ = false;
};

class ZstdDecompressor final : public Decompressor {
 public:
  explicit ZstdDecompressor(int32_t maxWindowSize)
      : maxWindowLog_(std::countr_zero(std::bit_floor(static_cast<uint32_t>(checkMaxWindowSize(maxWindowSize))))) {}

  void decompress(std::string_view& input, ByteBuf& out, int32_t room) override {
    ZSTD_inBuffer from = {input.data(), input.size(), 0};
    ZSTD_outBuffer to = {out.writableSpan().data(), static_cast<size_t>(room), 0};
    // The library stops at the end of each frame. It fails after some calls that give it nothing to do.
    while (to.pos < to.size && (from.pos < from.size || mayHoldOutput_)) {
      if (!inFrame_) beginFrame(input[from.pos]);
      const size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
      if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
        throw DecompressionException(
            fmt::format("a Zstandard window is over the limit of {} bytes", 1 << maxWindowLog_));
      }
      inFrame_ = checkZstd<DecompressionException>(result) != 0;
      mayHoldOutput_ = inFrame_ && to.pos == to.size;
    }
    input.remove_prefix(from.pos);
    out.writerIndex(out.writerIndex() + static_cast<int32_t>(to.pos));
    // The library reserves the whole window at once, but touches only what it fills.
    outputSize_ += to.pos;
    noteWindowInUse(static_cast<int64_t>(std::min(outputSize_, ZSTD_sizeof_DCtx(context_.get()))));
  }
  bool hasBegun() const override { return context_ != nullptr; }
  bool isFinished() const override { return hasBegun() && !inFrame_; }

 private:
  void beginFrame(uint8_t first) {
    // Some builds of the library also read the formats from before its version 0.8, with no limit on their windows.
    if (first != (ZSTD_MAGICNUMBER & 0xFF) && (first & 0xF0) != (ZSTD_MAGIC_SKIPPABLE_START & 0xFF))
      throw DecompressionException("the data is not a Zstandard frame");
    if (context_) return;
    context_.reset(ZSTD_createDCtx());
    if (!context_) throw std::bad_alloc();
    checkZstd<DecompressionException>(ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, maxWindowLog_));
  }

  const int maxWindowLog_;
  size_t outputSize_ = 0;
  bool inFrame_ = false;
  bool mayHoldOutput_ = false;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_ = {nullptr, ZSTD_freeDCtx};
};

}  // namespace

const OptionalCoding* zstdCoding() {
  static constexpr OptionalCoding kCoding = {
      [](const CompressionOptions& options) -> std::unique_ptr<Compressor> {
        return std::make_unique<ZstdCompressor>(options);
      },
      []() -> std::unique_ptr<Decompressor> { return std::make_unique<ZstdDecompressor>(kDefaultMaxWindowSize); }};
  return &kCoding;
}

}  // namespace internal

ZstdDecoder::ZstdDecoder(DecompressionLimits limits)
    : StreamDecoder(std::make_unique<internal::ZstdDecompressor>(limits.maxWindowSize), limits.maxAllocation) {}

ZstdEncoder::ZstdEncoder(const ZstdOptions& options)
    : StreamEncoder(std::make_unique<internal::ZstdCompressor>(options), options.blockSize()) {}

}  // namespace netty
