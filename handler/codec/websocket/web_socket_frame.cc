#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_frames.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

[[noreturn, gnu::noinline]] void reject(const char* why, int32_t value) {
  throw IllegalArgumentException(why + std::to_string(value));
}

}  // namespace

WebSocketFrame::WebSocketFrame(WebSocketOpcode opcode, bool finalFragment, int32_t rsv, ByteBuf&& data)
    : DefaultByteBufHolder(std::move(data)), opcode_(opcode), finalFragment_(finalFragment), rsv_(rsv) {
  if (rsv < 0 || rsv > 7) reject("rsv must be 0 to 7, not ", rsv);
}

[[gnu::flatten]] Ref<WebSocketFrame> WebSocketFrame::create(WebSocketOpcode opcode, bool finalFragment, int32_t rsv,
                                                            ByteBuf data) {
  switch (opcode) {
    case WebSocketOpcode::kContinuation:
      return make<ContinuationWebSocketFrame>(finalFragment, rsv, std::move(data));
    case WebSocketOpcode::kText:
      return make<TextWebSocketFrame>(finalFragment, rsv, std::move(data));
    case WebSocketOpcode::kBinary:
      return make<BinaryWebSocketFrame>(finalFragment, rsv, std::move(data));
    case WebSocketOpcode::kClose:
      return make<CloseWebSocketFrame>(finalFragment, rsv, std::move(data));
    case WebSocketOpcode::kPing:
      return make<PingWebSocketFrame>(finalFragment, rsv, std::move(data));
    case WebSocketOpcode::kPong:
      return make<PongWebSocketFrame>(finalFragment, rsv, std::move(data));
  }
  reject("no WebSocket frame has the opcode ", static_cast<int32_t>(opcode));
}

Ref<ByteBufHolder> WebSocketFrame::replace(ByteBuf content) const {
  return create(opcode_, finalFragment_, rsv_, std::move(content));
}

}  // namespace netty
