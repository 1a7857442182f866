#include "netty_cpp/handler/codec/compression/compression_options.h"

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

}  // namespace netty
