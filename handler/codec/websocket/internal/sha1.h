// SHA-1 (RFC 3174) for the opening handshake, so that WebSocket links no TLS library. Internal, and not for security.
#pragma once

#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// 20 bytes.
std::string sha1(std::string_view message);

}  // namespace netty::internal
