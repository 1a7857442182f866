#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"

#include <string>

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

[[gnu::weak]] const OptionalCoding* brotliCoding() { return nullptr; }

[[gnu::weak]] const OptionalCoding* snappyCoding() { return nullptr; }

[[gnu::weak]] const OptionalCoding* zstdCoding() { return nullptr; }

const OptionalCoding* optionalCodingFor(CompressionOptions::Format format) {
  using enum CompressionOptions::Format;
  if (format == kDeflate) return nullptr;
  return format == kBrotli ? brotliCoding() : format == kZstd ? zstdCoding() : snappyCoding();
}

Throwable absenceOf(CompressionOptions::Format format) {
  using enum CompressionOptions::Format;
  if (format == kDeflate || optionalCodingFor(format) != nullptr) return {};
  const std::string name = format == kBrotli ? "brotli" : format == kZstd ? "zstd" : "snappy";
  return IllegalStateException(name + " is not available: depend on //handler/codec/compression:" + name);
}

}  // namespace netty::internal
