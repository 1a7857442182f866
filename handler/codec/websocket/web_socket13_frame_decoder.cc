#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

constexpr int32_t kMaxHeaderSize = 14;

[[noreturn]] void refuseFrame(std::string why,
                              const WebSocketCloseStatus& status = WebSocketCloseStatus::kProtocolError) {
  throw CorruptedWebSocketFrameException(status, std::move(why));
}

void checkClose(const CloseWebSocketFrame& frame) {
  if (!frame.content().isReadable()) return;
  if (!WebSocketCloseStatus::isValidStatusCode(frame.statusCode())) refuseFrame("a close frame has no valid status");
  if (!CharsetUtil::isWellFormed(frame.content().readableView().substr(2), CharsetUtil::kUtf8)) {
    refuseFrame("a close frame's reason is not UTF-8", WebSocketCloseStatus::kInvalidPayloadData);
  }
}

}  // namespace

struct WebSocket13FrameDecoder::Header {
  bool isControl() const { return opcode >= WebSocketOpcode::kClose; }

  bool finalFragment;
  int32_t rsv;
  WebSocketOpcode opcode;
  bool masked;
  int64_t length;
  int32_t size = 2;  // Without the mask.
};

WebSocket13FrameDecoder::WebSocket13FrameDecoder(const WebSocketDecoderConfig& config) : config_(config) {
  const int32_t limit = internal::checkAtLeast(0, config.maxFramePayloadLength, "maxFramePayloadLength");
  setMaxBufferedBytes(std::clamp(limit, kDefaultMaxBufferedBytes, INT32_MAX - kMaxHeaderSize) + kMaxHeaderSize);
}

void WebSocket13FrameDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (ended_) {
    in.skipBytes(in.readableBytes());
    return;
  }
  try {
    if (Ref<WebSocketFrame> frame = readFrame(ctx, in)) out.add(std::move(frame));
  } catch (const CorruptedWebSocketFrameException& violation) {
    ended_ = true;
    in.skipBytes(in.readableBytes());
    if (config_.closeOnProtocolViolation) internal::closeForViolation(ctx, violation.closeStatus(), violation.what());
    throw;
  }
}

// What the first two bytes can show.
[[gnu::always_inline]] inline void WebSocket13FrameDecoder::checkStart(const Header& header) const {
  using enum WebSocketOpcode;
  if (header.rsv != 0 && !config_.allowExtensions) refuseFrame("a reserved bit is set, and extensions are not allowed");
  if (header.masked != config_.expectMaskedFrames && !config_.allowMaskMismatch) {
    refuseFrame(header.masked ? "a server's frame is masked" : "a client's frame is not masked");
  }
  if (header.opcode > (header.isControl() ? kPong : kBinary)) {
    refuseFrame("the opcode " + std::to_string(static_cast<int>(header.opcode)) + " is reserved");
  }
  if (header.isControl()) {
    if (!header.finalFragment) refuseFrame("a control frame is fragmented");
    if (header.length > WebSocketFrame::kMaxControlPayloadLength) refuseFrame("a control frame is over 125 bytes");
    if (header.opcode == kClose && header.length == 1) refuseFrame("a close frame has half of a status");
  } else if ((header.opcode == kContinuation) != inMessage_) {
    refuseFrame(inMessage_ ? "a message begins inside another" : "a continuation frame continues nothing");
  }
}

[[gnu::always_inline]] inline std::optional<WebSocket13FrameDecoder::Header> WebSocket13FrameDecoder::peekHeader(
    const ByteBuf& in) const {
  if (!in.isReadable(2)) return std::nullopt;
  const int32_t start = in.readerIndex();
  const int32_t bits = in.getUnsignedShort(start);
  Header header = {.finalFragment = (bits & 0x8000) != 0,
                   .rsv = bits >> 12 & 7,
                   .opcode = static_cast<WebSocketOpcode>(bits >> 8 & 15),
                   .masked = (bits & 0x80) != 0,
                   .length = bits & 0x7F};
  checkStart(header);
  if (header.length >= 126) {
    const bool isShort = header.length == 126;
    header.size += isShort ? 2 : 8;
    if (!in.isReadable(header.size)) return std::nullopt;
    header.length = isShort ? in.getUnsignedShort(start + 2) : in.getLong(start + 2);
    if (header.length < 0) refuseFrame("a frame's length has its top bit set");
    if (header.length < (isShort ? 126 : 65'536)) refuseFrame("a frame's length is not in its shortest form");
  }
  if (header.length > config_.maxFramePayloadLength) {
    refuseFrame("a frame is over the limit of " + std::to_string(config_.maxFramePayloadLength) + " bytes",
                WebSocketCloseStatus::kMessageTooBig);
  }
  return header;
}

[[gnu::always_inline]] inline Ref<WebSocketFrame> WebSocket13FrameDecoder::readFrame(ChannelHandlerContext& ctx,
                                                                                     ByteBuf& in) {
  const std::optional<Header> header = peekHeader(in);
  internal::WebSocketMask mask = {};
  if (!header || in.readableBytes() < header->size + (header->masked ? std::ssize(mask) : 0) + header->length) {
    return nullptr;
  }
  in.skipBytes(header->size);
  const auto length = static_cast<int32_t>(header->length);
  // Not unmasked in place, since the input may have other owners.
  ByteBuf payload = header->masked ? ctx.alloc().buffer(length) : in.slice(in.readerIndex(), length);
  if (header->masked) {
    in.readBytes(mask);
    internal::writeMasked(payload, in.readableView().substr(0, length), mask);
  }
  in.skipBytes(length);

  auto frame = WebSocketFrame::create(header->opcode, header->finalFragment, header->rsv, std::move(payload));
  if (header->opcode == WebSocketOpcode::kClose) {
    checkClose(*frame.as<CloseWebSocketFrame>());
    ended_ = true;
  } else if (!header->isControl()) {
    inMessage_ = !header->finalFragment;
  }
  return frame;
}

}  // namespace netty
