// ZlibEncoder compresses the outbound bytes, so that the peer can decode all of each write. Closing the channel first
// ends the stream, and waits up to 10 seconds for that to be sent.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/transport/channel_outbound_handler_adapter.h"
#include "netty_cpp/transport/internal/weak_context.h"

namespace netty {

class ZlibEncoder : public ChannelOutboundHandlerAdapter {
 public:
  // The level is 0 to 9, windowBits 9 to 15, and memLevel 1 to 9.
  explicit ZlibEncoder(ZlibWrapper wrapper = ZlibWrapper::kZlib, int32_t compressionLevel = 6, int32_t windowBits = 15,
                       int32_t memLevel = 8)
      : deflater_(std::in_place, CompressionOptions(wrapper, compressionLevel, windowBits, memLevel)) {}
  explicit ZlibEncoder(int32_t compressionLevel) : ZlibEncoder(ZlibWrapper::kZlib, compressionLevel) {}
  // For kZlib with a preset dictionary.
  ZlibEncoder(int32_t compressionLevel, std::string_view dictionary)
      : deflater_(std::in_place, CompressionOptions(ZlibWrapper::kZlib, compressionLevel), dictionary) {}

  // Ends the stream, but not the channel: later writes pass through as they are. Any thread may call it while the
  // handler is in a pipeline.
  ChannelFuture close();
  // Call it on the handler's executor.
  bool isClosed() const;

  bool isSharable() const final { return false; }
  void handlerAdded(ChannelHandlerContext& ctx) override { context_.set(ctx); }
  void handlerRemoved(ChannelHandlerContext& ctx) override { context_.clear(); }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 private:
  ChannelFuture finish(ChannelHandlerContext& ctx, const ChannelPromise& promise);

  std::optional<internal::Deflater> deflater_;  // Until the stream has ended.
  internal::WeakContext context_;
};

using JdkZlibEncoder = ZlibEncoder;

}  // namespace netty
