// CompressionOptions: a way to compress, and how hard to try. It is a value, and a number that is out of range throws
// IllegalArgumentException.
//
//   make<HttpContentCompressor>(1024, StandardCompressionOptions::gzip(1, 15, 8));  // Only gzip, and the fastest.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/compression/zlib_wrapper.h"

namespace netty {

// What Brotli may assume of its input.
enum class BrotliMode : uint8_t { kGeneric, kText, kFont };

// It also holds what its subclasses add, so that a copy of one as this class loses nothing.
class CompressionOptions {
 public:
  enum class Format : uint8_t { kDeflate, kBrotli, kZstd, kSnappy };

  // For zlib's formats. The numbers are as for ZlibEncoder.
  explicit CompressionOptions(ZlibWrapper wrapper, int32_t compressionLevel = 6, int32_t windowBits = 15,
                              int32_t memLevel = 8);

  Format format() const { return format_; }
  // What does not apply to the format is kNone, kGeneric or 0.
  ZlibWrapper wrapper() const { return wrapper_; }
  int32_t compressionLevel() const { return compressionLevel_; }
  int32_t windowBits() const { return windowBits_; }
  int32_t memLevel() const { return memLevel_; }
  BrotliMode mode() const { return mode_; }
  int32_t blockSize() const { return blockSize_; }
  int32_t maxEncodeSize() const { return maxEncodeSize_; }

 protected:
  // Throws IllegalStateException if the program lacks the format's target.
  explicit CompressionOptions(Format format);

  Format format_ = Format::kDeflate;
  ZlibWrapper wrapper_ = ZlibWrapper::kNone;
  BrotliMode mode_ = BrotliMode::kGeneric;
  int32_t compressionLevel_ = 0;
  int32_t windowBits_ = 0;
  int32_t memLevel_ = 0;
  int32_t blockSize_ = 0;
  int32_t maxEncodeSize_ = 0;
};

class BrotliOptions final : public CompressionOptions {
 public:
  BrotliOptions() : BrotliOptions(4, 22, BrotliMode::kText) {}
  // The quality is 0 to 11, and becomes compressionLevel(). The window is 10 to 24, and becomes windowBits().
  BrotliOptions(int32_t quality, int32_t window, BrotliMode mode);
};

class ZstdOptions final : public CompressionOptions {
 public:
  static constexpr int32_t kDefaultCompressionLevel = 3;
  static constexpr int32_t kDefaultBlockSize = 64 * 1024;

  // The level is -131072 to 22. Each block becomes a frame of its own. A write fails if its output might be larger than
  // maxEncodeSize.
  explicit ZstdOptions(int32_t compressionLevel = kDefaultCompressionLevel, int32_t blockSize = kDefaultBlockSize,
                       int32_t maxEncodeSize = INT32_MAX);
};

class SnappyOptions final : public CompressionOptions {
 public:
  SnappyOptions() : CompressionOptions(Format::kSnappy) {}
};

class StandardCompressionOptions {
 public:
  StandardCompressionOptions() = delete;

  static CompressionOptions gzip(int32_t compressionLevel = 6, int32_t windowBits = 15, int32_t memLevel = 8) {
    return CompressionOptions(ZlibWrapper::kGzip, compressionLevel, windowBits, memLevel);
  }
  static CompressionOptions deflate(int32_t compressionLevel = 6, int32_t windowBits = 15, int32_t memLevel = 8) {
    return CompressionOptions(ZlibWrapper::kZlib, compressionLevel, windowBits, memLevel);
  }

  // These throw IllegalStateException if the program lacks the coding's target.
  static BrotliOptions brotli() { return {}; }
  static BrotliOptions brotli(int32_t quality, int32_t window, BrotliMode mode) { return {quality, window, mode}; }
  static ZstdOptions zstd() { return ZstdOptions(); }
  static ZstdOptions zstd(int32_t compressionLevel, int32_t blockSize, int32_t maxEncodeSize) {
    return ZstdOptions(compressionLevel, blockSize, maxEncodeSize);
  }
  static SnappyOptions snappy() { return {}; }
};

}  // namespace netty
