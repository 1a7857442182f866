// Base64Dialect, the alphabets of Base64.
#pragma once

#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {

enum class Base64Dialect : uint8_t {
  kStandard,  // RFC 4648's, with + and /.
  kUrlSafe,   // RFC 4648's other one, with - and _. It alone breaks no lines by default.
  kOrdered,   // Its digits are in the order of ASCII: -, 0 to 9, A to Z, _, and a to z.
};

}  // namespace netty
