// The version of RFC 6455. The drafts before it are not supported.
#pragma once

#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {

enum class WebSocketVersion : uint8_t { kV13 = 13 };

}  // namespace netty
