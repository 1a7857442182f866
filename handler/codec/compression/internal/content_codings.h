// The codings that HTTP names in Content-Encoding and Transfer-Encoding. Internal.
#pragma once

#include <memory>
#include <string_view>

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/handler/codec/compression/internal/compressor.h"
#include "netty_cpp/handler/codec/compression/internal/decompressor.h"

namespace netty::internal {

// Null for a coding that is not known, or whose target the program lacks. Unless `strict`, "deflate" may also lack its
// zlib wrapper.
std::unique_ptr<Decompressor> decompressorFor(std::string_view coding, bool strict);

std::unique_ptr<Compressor> compressorFor(const CompressionOptions& options);
// Throws IllegalArgumentException for DEFLATE without a wrapper, which has no name.
std::string_view codingNameOf(const CompressionOptions& options);

}  // namespace netty::internal
