// ContinuationWebSocketFrame: a later fragment of a text or binary message.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

class ContinuationWebSocketFrame : public WebSocketFrame {
 public:
  explicit ContinuationWebSocketFrame(ByteBuf data = Unpooled::buffer(0))
      : ContinuationWebSocketFrame(true, 0, std::move(data)) {}
  ContinuationWebSocketFrame(bool finalFragment, int32_t rsv, ByteBuf data)
      : WebSocketFrame(WebSocketOpcode::kContinuation, finalFragment, rsv, std::move(data)) {}
  explicit ContinuationWebSocketFrame(std::string_view text) : ContinuationWebSocketFrame(true, 0, text) {}
  ContinuationWebSocketFrame(bool finalFragment, int32_t rsv, std::string_view text)
      : ContinuationWebSocketFrame(finalFragment, rsv, Unpooled::copiedBuffer(text)) {}

  // A fragment may begin or end inside a character, which then reads as U+FFFD.
  std::string text() const { return content().toString(CharsetUtil::kUtf8); }
};

}  // namespace netty
