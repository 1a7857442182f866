// Brotli tells whether the program has Brotli, which it does if it depends on //handler/codec/compression:brotli.
// Asking does not need that target. Any thread may ask, even before main().
#pragma once

#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class Brotli {
 public:
  Brotli() = delete;

  static bool isAvailable() { return internal::brotliCoding() != nullptr; }
  // Null if it is available, and otherwise an IllegalStateException that names the target.
  static Throwable cause() { return internal::absenceOf(CompressionOptions::Format::kBrotli); }
  static void ensureAvailability() {
    if (!isAvailable()) cause().rethrow();
  }
};

}  // namespace netty
