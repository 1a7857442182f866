#include "netty_cpp/handler/codec/compression/compression_options.h"

#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

CompressionOptions::CompressionOptions(ZlibWrapper wrapper, int32_t compressionLevel, int32_t windowBits,
                                       int32_t memLevel)
    : wrapper_(wrapper),
      compressionLevel_(internal::checkInRange(0, 9, compressionLevel, "compressionLevel")),
      windowBits_(internal::checkInRange(9, 15, windowBits, "windowBits")),
      memLevel_(internal::checkInRange(1, 9, memLevel, "memLevel")) {
  if (wrapper == ZlibWrapper::kZlibOrNone) throw IllegalArgumentException("kZlibOrNone is for decoding only");
}

CompressionOptions::CompressionOptions(Format format) : format_(format) {
  if (const Throwable cause = internal::absenceOf(format)) cause.rethrow();
}

BrotliOptions::BrotliOptions(int32_t quality, int32_t window, BrotliMode mode) : CompressionOptions(Format::kBrotli) {
  compressionLevel_ = internal::checkInRange(0, 11, quality, "quality");
  windowBits_ = internal::checkInRange(10, 24, window, "window");
  mode_ = mode;
}

ZstdOptions::ZstdOptions(int32_t compressionLevel, int32_t blockSize, int32_t maxEncodeSize)
    : CompressionOptions(Format::kZstd) {
  compressionLevel_ = internal::checkInRange(-131072, 22, compressionLevel, "compressionLevel");
  blockSize_ = internal::checkAtLeast(1, blockSize, "blockSize");
  maxEncodeSize_ = internal::checkAtLeast(1, maxEncodeSize, "maxEncodeSize");
}

}  // namespace netty
