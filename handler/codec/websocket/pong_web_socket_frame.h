// PongWebSocketFrame: the answer to a ping, or a heartbeat that needs no answer.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

class PongWebSocketFrame : public WebSocketFrame {
 public:
  explicit PongWebSocketFrame(ByteBuf data = Unpooled::buffer(0)) : PongWebSocketFrame(true, 0, std::move(data)) {}
  PongWebSocketFrame(bool finalFragment, int32_t rsv, ByteBuf data)
      : WebSocketFrame(WebSocketOpcode::kPong, finalFragment, rsv, std::move(data)) {}
};

}  // namespace netty
