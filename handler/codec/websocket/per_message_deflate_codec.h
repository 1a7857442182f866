// Compresses and decompresses frames once the handshake is over. The compression handlers put it in their place.
// Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/compression/deflater.h"
#include "netty_cpp/handler/codec/compression/inflater.h"
#include "netty_cpp/handler/codec/websocket/per_message_deflate_negotiation.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty::internal {

class PerMessageDeflateCodec final : public ChannelDuplexHandler {
 public:
  // Without terms it only refuses reserved bits, which the frame decoder had to be told to let through.
  PerMessageDeflateCodec(const WebSocketCompressionConfig& config, const std::optional<DeflateTerms>& terms)
      : config_(config), terms_(terms) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  ByteBuf inflate(ChannelHandlerContext& ctx, const WebSocketFrame& frame);
  ByteBuf inflatePiece(ChannelHandlerContext& ctx, std::string_view input);
  ByteBuf deflate(ByteBufAllocator& alloc, const WebSocketFrame& frame);

  const WebSocketCompressionConfig config_;
  const std::optional<DeflateTerms> terms_;
  // Made when first needed.
  std::optional<Inflater> inflater_;
  std::optional<Deflater> deflater_;
  // Of the present inbound message.
  int32_t inflatedSize_ = 0;
  bool hadInput_ = false;
  // Whether the present message in each direction is compressed.
  bool inflating_ = false;
  bool deflating_ = false;
  bool failed_ = false;
};

}  // namespace netty::internal
