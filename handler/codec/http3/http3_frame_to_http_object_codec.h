// Http3FrameToHttpObjectCodec lets a handler for HTTP/1 serve a request stream: it turns the stream's frames into
// HttpObjects and back, by the rules of Http2StreamFrameToHttpObjectCodec. A message is read as its head, its pieces,
// and a LastHttpContent that has the trailers and comes with the stream's FIN. Writing a LastHttpContent sends FIN.
// Closing the stream before that resets it, so that a cut message never looks whole. Each stream needs a codec of its
// own.
#pragma once

#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"
#include "netty_cpp/handler/codec/http3/http3_frames.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class Http3FrameToHttpObjectCodec : public internal::WithMessageEncoder<HttpObject, ChannelDuplexHandler> {
 public:
  explicit Http3FrameToHttpObjectCodec(bool isServer) : isServer_(isServer) {}

  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 protected:
  void encode(ChannelHandlerContext& ctx, HttpObject& object, MessageList& out) override;

 private:
  void readHeaders(ChannelHandlerContext& ctx, const Http3Headers& headers);

  internal::OutboundMessage written_;
  Ref<LastHttpContent> trailers_;
  const bool isServer_;
  bool isAmidMessage_ = false;
};

}  // namespace netty
