// The codings that a program has only if it depends on their targets. Internal.
//
// optional_codings.cc defines each coding's function weakly, to give null. The coding's target defines the function
// again, and is always linked whole, so the linker takes that definition. Nothing has to run before main().
#pragma once

#include <memory>

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/util/throwable.h"

namespace netty::internal {

class Compressor;
class Decompressor;

struct OptionalCoding {
  std::unique_ptr<Compressor> (*newCompressor)(const CompressionOptions& options);
  // With the default limits.
  std::unique_ptr<Decompressor> (*newDecompressor)();
};

const OptionalCoding* brotliCoding();
const OptionalCoding* snappyCoding();
const OptionalCoding* zstdCoding();

// Null for kDeflate too.
const OptionalCoding* optionalCodingFor(CompressionOptions::Format format);
// Null if the program has the format, and otherwise an IllegalStateException.
Throwable absenceOf(CompressionOptions::Format format);

}  // namespace netty::internal
