#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"

#include <cstring>
#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_violation.h"

namespace netty {

void Utf8FrameValidator::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame != nullptr && failed_) return;
  if (frame != nullptr && !frame->isControl()) {
    if (frame->opcode() != WebSocketOpcode::kContinuation) inText_ = frame->opcode() == WebSocketOpcode::kText;
    failed_ = inText_ && (!accept(frame->content().readableView()) || (frame->isFinalFragment() && missing_ > 0));
    if (failed_) {
      const WebSocketCloseStatus& status = WebSocketCloseStatus::kInvalidPayloadData;
      constexpr const char* kWhy = "a text message is not UTF-8";
      if (closeOnViolation_) internal::closeForViolation(ctx, status, kWhy);
      throw CorruptedWebSocketFrameException(status, kWhy);
    }
  }
  ctx.fireChannelRead(std::move(msg));
}

bool Utf8FrameValidator::accept(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, sizeof(uint64_t));
    bytes.remove_prefix(piece.size());
    if (uint64_t word = 0; missing_ == 0 && piece.size() == sizeof word) {
      std::memcpy(&word, piece.data(), sizeof word);
      if ((word & 0x8080'8080'8080'8080) == 0) continue;
    }
    for (const char byte : piece) {
      if (!acceptByte(byte)) return false;
    }
  }
  return true;
}

// The grammar of RFC 3629, in which the range of the second byte rules out overlong forms, surrogates and anything
// past U+10FFFF.
bool Utf8FrameValidator::acceptByte(uint8_t byte) {
  if (missing_ > 0) {
    --missing_;
    const bool fits = byte >= lowest_ && byte <= highest_;
    lowest_ = 0x80;
    highest_ = 0xBF;
    return fits;
  }
  if (byte < 0x80) return true;
  missing_ = byte < 0xE0 ? 1 : byte < 0xF0 ? 2 : 3;
  lowest_ = byte == 0xE0 ? 0xA0 : byte == 0xF0 ? 0x90 : 0x80;
  highest_ = byte == 0xED ? 0x9F : byte == 0xF4 ? 0x8F : 0xBF;
  return byte >= 0xC2 && byte <= 0xF4;
}

}  // namespace netty
