// The handlers that compress and decompress frames, for permessage-deflate and deflate-frame. Internal.
//
// A unit is what ends with a flush: a message, or else each frame.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/compression/internal/decompressing_handler.h"
#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/compression/internal/inflater.h"
#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_negotiation.h"
#include "netty_cpp/handler/codec/websocket/web_socket_extension.h"

namespace netty::internal {

class FrameInflater final : public DecompressingHandler {
 public:
  FrameInflater(int32_t maxInflatedSize, const DeflateTerms& terms, WebSocketExtensionFilter filter = nullptr)
      : DecompressingHandler("a message"),
        filter_(std::move(filter)),
        maxInflatedSize_(maxInflatedSize),
        terms_(terms) {}

 private:
  void accept(ChannelHandlerContext& ctx, Message& msg) override;
  std::string_view moreInput(const Message& source) override;
  Message wrap(Message& source, ByteBuf piece, bool isLast) override;
  void onFailure(ChannelHandlerContext& ctx, const Throwable& cause, bool isOverLimit) override;

  const WebSocketExtensionFilter filter_;
  const int32_t maxInflatedSize_;
  const DeflateTerms terms_;
  std::optional<Inflater> inflater_;  // Made when first needed.
  // These are of the present unit.
  bool inflating_ = false;
  bool hadInput_ = false;
};

class FrameDeflater final : public ChannelOutboundHandlerAdapter {
 public:
  FrameDeflater(int32_t compressionLevel, const DeflateTerms& terms, WebSocketExtensionFilter filter = nullptr)
      : filter_(std::move(filter)), compressionLevel_(compressionLevel), terms_(terms) {}

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  bool shouldDeflate(const WebSocketFrame& first) const;
  ByteBuf deflate(ByteBufAllocator& alloc, const WebSocketFrame& frame);

  const WebSocketExtensionFilter filter_;
  const int32_t compressionLevel_;
  const DeflateTerms terms_;
  std::optional<Deflater> deflater_;  // Made when first needed.
  bool deflating_ = false;            // The present unit.
};

}  // namespace netty::internal
