// Text as the unsigned bytes that C libraries take.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

inline const uint8_t* bytesOf(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

}  // namespace netty::internal
