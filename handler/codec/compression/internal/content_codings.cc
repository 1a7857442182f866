#include "netty_cpp/handler/codec/compression/internal/content_codings.h"

#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/compression/internal/inflater.h"
#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

std::unique_ptr<Decompressor> decompressorFor(std::string_view coding, bool strict) {
  const auto is = [coding](std::string_view name) { return AsciiString::contentEqualsIgnoreCase(coding, name); };
  if (is("gzip") || is("x-gzip")) return std::make_unique<Inflater>(ZlibWrapper::kGzip, true);
  if (is("deflate") || is("x-deflate")) {
    return std::make_unique<Inflater>(strict ? ZlibWrapper::kZlib : ZlibWrapper::kZlibOrNone, false);
  }
  const OptionalCoding* optional = is("br")       ? brotliCoding()
                                   : is("zstd")   ? zstdCoding()
                                   : is("snappy") ? snappyCoding()
                                                  : nullptr;
  return optional != nullptr ? optional->newDecompressor() : nullptr;
}

std::unique_ptr<Compressor> compressorFor(const CompressionOptions& options) {
  // Options cannot be made for a format that the program lacks.
  if (const OptionalCoding* optional = optionalCodingFor(options.format())) return optional->newCompressor(options);
  return std::make_unique<Deflater>(options);
}

std::string_view codingNameOf(const CompressionOptions& options) {
  using enum CompressionOptions::Format;
  if (options.format() == kBrotli) return "br";
  if (options.format() == kZstd) return "zstd";
  if (options.format() == kSnappy) return "snappy";
  if (options.wrapper() == ZlibWrapper::kNone) throw IllegalArgumentException("HTTP takes DEFLATE only in a wrapper");
  return options.wrapper() == ZlibWrapper::kGzip ? "gzip" : "deflate";
}

}  // namespace netty::internal
