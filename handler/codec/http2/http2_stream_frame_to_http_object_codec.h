// Http2StreamFrameToHttpObjectCodec lets a handler for HTTP/1 serve an Http2StreamChannel: it turns the stream's frames
// into HttpObjects and back. The messages that it makes say HTTP/1.1, and are chunked unless they have a length.
//
// A body may also be written as ByteBufs. An interim response may be whole, or a head with an empty LastHttpContent as
// the HTTP/1 decoders give it. The body of the answer to HEAD is dropped. A write that makes a body longer than its
// Content-Length, or ends it shorter, fails and resets the stream. It is sharable, so several loops may call it at
// once.
#pragma once

#include "netty_cpp/handler/codec/http/http_object.h"
#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/message_to_message_codec.h"

namespace netty {

class Http2StreamFrameToHttpObjectCodec : public MessageToMessageCodec<Http2StreamFrame, HttpObject> {
 public:
  explicit Http2StreamFrameToHttpObjectCodec(bool isServer) : isServer_(isServer) {}

  bool isSharable() const override { return true; }
  bool acceptInboundMessage(const Message& msg) override {
    return msg.is<Http2HeadersFrame>() || msg.is<Http2DataFrame>();
  }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  void decode(ChannelHandlerContext& ctx, Http2StreamFrame& frame, MessageList& out) override;
  void encode(ChannelHandlerContext& ctx, HttpObject& object, MessageList& out) override;

 private:
  const bool isServer_;
};

}  // namespace netty
