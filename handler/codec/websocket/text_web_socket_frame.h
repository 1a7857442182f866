// TextWebSocketFrame: a message in UTF-8, or its first fragment.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

class TextWebSocketFrame : public WebSocketFrame {
 public:
  explicit TextWebSocketFrame(ByteBuf data = Unpooled::buffer(0)) : TextWebSocketFrame(true, 0, std::move(data)) {}
  TextWebSocketFrame(bool finalFragment, int32_t rsv, ByteBuf data)
      : WebSocketFrame(WebSocketOpcode::kText, finalFragment, rsv, std::move(data)) {}
  explicit TextWebSocketFrame(std::string_view text) : TextWebSocketFrame(true, 0, text) {}
  TextWebSocketFrame(bool finalFragment, int32_t rsv, std::string_view text)
      : TextWebSocketFrame(finalFragment, rsv, Unpooled::copiedBuffer(text)) {}

  // A fragment may begin or end inside a character, which then reads as U+FFFD.
  std::string text() const { return content().toString(CharsetUtil::kUtf8); }
};

}  // namespace netty
