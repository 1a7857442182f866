// Zstd tells whether the program has Zstandard, which it does if it depends on //handler/codec/compression:zstd.
// Asking does not need that target. Any thread may ask, even before main().
#pragma once

#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class Zstd {
 public:
  Zstd() = delete;

  static bool isAvailable() { return internal::zstdCoding() != nullptr; }
  // Null if it is available, and otherwise an IllegalStateException that names the target.
  static Throwable cause() { return internal::absenceOf(CompressionOptions::Format::kZstd); }
  static void ensureAvailability() {
    if (!isAvailable()) cause().rethrow();
  }
};

}  // namespace netty
