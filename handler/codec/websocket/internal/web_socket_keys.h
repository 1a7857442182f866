// The masks of frames and the keys of handshakes. Internal; any thread may call these.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "netty_cpp/buffer/byte_buf.h"

namespace netty::internal {

using WebSocketMask = std::array<char, 4>;

// Unpredictable, as RFC 6455 requires of both.
WebSocketMask newWebSocketMask();
std::string newWebSocketKey();

// Masking twice gives the bytes back.
void writeMasked(ByteBuf& out, std::string_view bytes, WebSocketMask mask);

bool isWebSocketKey(std::string_view key);
// The Sec-WebSocket-Accept that answers a key.
std::string webSocketAccept(std::string_view key);

}  // namespace netty::internal
