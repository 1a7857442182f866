// What surrounds DEFLATE data (RFC 1951).
#pragma once

#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {

enum class ZlibWrapper : uint8_t {
  kZlib,  // RFC 1950
  kGzip,  // RFC 1952
  kNone,
  kZlibOrNone,  // Whichever the data looks like. For decoding only.
};

}  // namespace netty
