// WebSocket13FrameDecoder turns bytes into the frames of RFC 6455. A handshaker adds it, after the encoder through
// which it sends its close frame.
//
// A malformed or oversized frame raises CorruptedWebSocketFrameException as soon as its header shows it. All input
// after that, or after a close frame, is dropped. An unmasked frame shares the bytes that were read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_decoder_config.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frames.h"

namespace netty {

class WebSocket13FrameDecoder : public ByteToMessageDecoder {
 public:
  explicit WebSocket13FrameDecoder(const WebSocketDecoderConfig& config = {});
  WebSocket13FrameDecoder(bool expectMaskedFrames, bool allowExtensions, int32_t maxFramePayloadLength,
                          bool allowMaskMismatch = false)
      : WebSocket13FrameDecoder(
            WebSocketDecoderConfig{maxFramePayloadLength, expectMaskedFrames, allowMaskMismatch, allowExtensions}) {}

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

 private:
  struct Header;

  // Nothing until enough of it has come.
  std::optional<Header> peekHeader(const ByteBuf& in) const;
  void checkStart(const Header& header) const;
  Ref<WebSocketFrame> readFrame(ChannelHandlerContext& ctx, ByteBuf& in);

  const WebSocketDecoderConfig config_;
  bool inMessage_ = false;
  bool ended_ = false;
};

// There is one decoder, since version 8 has the same frames.
using WebSocketFrameDecoder = WebSocket13FrameDecoder;
using WebSocket08FrameDecoder = WebSocket13FrameDecoder;

}  // namespace netty
