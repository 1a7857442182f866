// CompressionOptions: a way to compress, and how hard to try. It is a value.
//
//   make<HttpContentCompressor>(1024, StandardCompressionOptions::gzip(1, 15, 8));  // Only gzip, and the fastest.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/compression/zlib_wrapper.h"

namespace netty {

class CompressionOptions {
 public:
  // The numbers are as for ZlibEncoder. One that is out of range throws IllegalArgumentException.
  explicit CompressionOptions(ZlibWrapper wrapper, int32_t compressionLevel = 6, int32_t windowBits = 15,
                              int32_t memLevel = 8);

  ZlibWrapper wrapper() const { return wrapper_; }
  int32_t compressionLevel() const { return compressionLevel_; }
  int32_t windowBits() const { return windowBits_; }
  int32_t memLevel() const { return memLevel_; }

 private:
  ZlibWrapper wrapper_;
  int32_t compressionLevel_;
  int32_t windowBits_;
  int32_t memLevel_;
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
};

}  // namespace netty
