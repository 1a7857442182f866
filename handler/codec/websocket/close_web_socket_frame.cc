#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"

#include "netty_cpp/util/exceptions.h"

namespace netty {

CloseWebSocketFrame::CloseWebSocketFrame(int32_t statusCode, std::string_view reasonText) : CloseWebSocketFrame() {
  const WebSocketCloseStatus checked(statusCode, {});
  if (reasonText.size() > kMaxReasonLength || !CharsetUtil::isWellFormed(reasonText, CharsetUtil::kUtf8)) {
    throw IllegalArgumentException("a close frame's reason must be UTF-8 of at most 123 bytes");
  }
  content().writeShort(checked.code()).writeBytes(reasonText);
}

int32_t CloseWebSocketFrame::statusCode() const {
  return content().isReadable(2) ? content().getUnsignedShort(content().readerIndex()) : -1;
}

std::string CloseWebSocketFrame::reasonText() const {
  return content().isReadable(2) ? CharsetUtil::decode(content().readableView().substr(2), CharsetUtil::kUtf8) : "";
}

}  // namespace netty
