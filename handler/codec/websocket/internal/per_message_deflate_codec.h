// Compresses and decompresses frames once the handshake is over. The compression handlers put it in their place.
// Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/compression/internal/decompressing_handler.h"
#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/compression/internal/inflater.h"
#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_negotiation.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty::internal {

class PerMessageDeflateCodec final : public DecompressingHandler {
 public:
  PerMessageDeflateCodec(const WebSocketCompressionConfig& config, const DeflateTerms& terms)
      : DecompressingHandler("a message"), config_(config), terms_(terms) {}

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  void accept(ChannelHandlerContext& ctx, Message& msg) override;
  std::string_view moreInput(const Message& source) override;
  Message wrap(Message& source, ByteBuf piece, bool isLast) override;
  void onFailure(ChannelHandlerContext& ctx, const Throwable& cause, bool isOverLimit) override;
  ByteBuf deflate(ByteBufAllocator& alloc, const WebSocketFrame& frame);

  const WebSocketCompressionConfig config_;
  const DeflateTerms terms_;
  // Made when first needed.
  std::optional<Inflater> inflater_;
  std::optional<Deflater> deflater_;
  bool hadInput_ = false;  // Of the present inbound message.
  // Whether the present message in each direction is compressed.
  bool inflating_ = false;
  bool deflating_ = false;
};

// The codec for those terms. Without terms it is a handler that only refuses reserved bits, which the frame decoder had
// to be told to let through.
Ref<ChannelHandler> newDeflateHandler(const WebSocketCompressionConfig& config,
                                      const std::optional<DeflateTerms>& terms);

}  // namespace netty::internal
