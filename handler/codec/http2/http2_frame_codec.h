// Http2FrameCodec turns a connection's bytes into Http2Frames and back. Http2FrameCodecBuilder makes one. Most programs
// follow it with an Http2MultiplexHandler; one that does not must answer each Http2DataFrame with an
// Http2WindowUpdateFrame, or the stream stalls.
//
// It sends, reads and closes as http2_connection_handler.h says, but its frames and errors go down the pipeline, and
// not to a listener. After an upgrade, a server reads the HTTP/1.1 request as the frames of stream 1. Threads: its
// executor only, but for newStream().
#pragma once

#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"

namespace netty {

class FullHttpRequest;

class Http2FrameCodec final : public Http2ConnectionHandler {
 public:
  // For the builder.
  explicit Http2FrameCodec(const internal::Http2Options& options)
      : Http2ConnectionHandler(options), isServer_(options.isServer) {}

  bool isServer() const { return isServer_; }
  // For a client. It opens with its first headers, which wait while the server has as many streams as it allows.
  Ref<Http2FrameStream> newStream() const;
  // How many streams our latest settings allow the peer.
  int64_t maxConcurrentStreams() const;

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

  // For the Http2MultiplexHandler.
  using Http2SessionHandler::setHasStreamChannels;

 private:
  void takeFrame(ChannelHandlerContext& ctx, Ref<Http2Frame>&& frame) override;
  void takeStreamEvent(ChannelHandlerContext& ctx, Http2FrameStreamEvent&& event) override;
  void takeFailure(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void announcePreface(ChannelHandlerContext& ctx) override;
  void readUpgradeRequest(ChannelHandlerContext& ctx, FullHttpRequest& request);

  const bool isServer_;
};

}  // namespace netty
