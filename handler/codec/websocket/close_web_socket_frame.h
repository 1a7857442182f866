// CloseWebSocketFrame: the last frame that a side sends. It is empty, or has a status code and perhaps a reason.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

class CloseWebSocketFrame : public WebSocketFrame {
 public:
  static constexpr size_t kMaxReasonLength = kMaxControlPayloadLength - 2;

  CloseWebSocketFrame() : CloseWebSocketFrame(true, 0) {}
  CloseWebSocketFrame(bool finalFragment, int32_t rsv, ByteBuf data = Unpooled::buffer(0))
      : WebSocketFrame(WebSocketOpcode::kClose, finalFragment, rsv, std::move(data)) {}
  // These throw IllegalArgumentException for a code that cannot be sent, or a reason that is too long or not UTF-8.
  CloseWebSocketFrame(int32_t statusCode, std::string_view reasonText);
  explicit CloseWebSocketFrame(const WebSocketCloseStatus& status) : CloseWebSocketFrame(status, status.reasonText()) {}
  CloseWebSocketFrame(const WebSocketCloseStatus& status, std::string_view reasonText)
      : CloseWebSocketFrame(status.code(), reasonText) {}

  // -1 if there is none.
  int32_t statusCode() const;
  std::string reasonText() const;
};

}  // namespace netty
