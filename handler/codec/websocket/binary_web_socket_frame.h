// BinaryWebSocketFrame: a message of bytes, or its first fragment.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

class BinaryWebSocketFrame : public WebSocketFrame {
 public:
  explicit BinaryWebSocketFrame(ByteBuf data = Unpooled::buffer(0)) : BinaryWebSocketFrame(true, 0, std::move(data)) {}
  BinaryWebSocketFrame(bool finalFragment, int32_t rsv, ByteBuf data)
      : WebSocketFrame(WebSocketOpcode::kBinary, finalFragment, rsv, std::move(data)) {}
};

}  // namespace netty
