#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"

#include <utility>

#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {
namespace {

[[noreturn]] void refuseText(ChannelHandlerContext& ctx, bool close) {
  const WebSocketCloseStatus& status = WebSocketCloseStatus::kInvalidPayloadData;
  constexpr const char* kWhy = "a text message is not UTF-8";
  if (close) internal::closeForViolation(ctx, status, kWhy);
  throw CorruptedWebSocketFrameException(status, kWhy);
}

}  // namespace

void Utf8FrameValidator::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame != nullptr && failed_) return;
  if (frame != nullptr && !frame->isControl()) {
    if (frame->opcode() != WebSocketOpcode::kContinuation) inText_ = frame->opcode() == WebSocketOpcode::kText;
    failed_ = inText_ && (!checker_.accept(frame->content().readableView()) ||
                          (frame->isFinalFragment() && checker_.isInCharacter()));
    if (failed_) refuseText(ctx, closeOnViolation_);
  }
  ctx.fireChannelRead(std::move(msg));
}

}  // namespace netty
