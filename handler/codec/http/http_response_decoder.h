// HttpResponseDecoder turns bytes into HttpResponse and HttpContent; http_object_decoder.h has the rules. A response
// whose first line is malformed comes as "HTTP/1.0 999 Unknown". After a 101, bytes pass through as they are,
// unless the new protocols include HTTP/1, as they do in an upgrade to TLS.
//
// It reads the irregular responses that other clients read, and passes them on with regular headers that name one
// framing. If the framing was in doubt, the response says HTTP/1.1 and "Connection: close", and the decoder closes the
// channel just before it passes the LastHttpContent on.
//
// A body with no length ends with the connection. Its LastHttpContent is a failed one if an error such as a reset ended
// the connection, or if TLS ended without close_notify (RFC 9112, sections 8 and 9.8). The peer's close_notify makes
// the decoder close the channel, unless the protocol has been switched.
//
// It cannot know that a response answers HEAD or CONNECT, so a client normally uses HttpClientCodec instead.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_object_decoder.h"

namespace netty {

class HttpResponseDecoder : public HttpObjectDecoder {
 public:
  explicit HttpResponseDecoder(const HttpDecoderConfig& config = {})
      : HttpObjectDecoder(config, internal::HttpTolerance::kTolerant) {}
  HttpResponseDecoder(int32_t maxInitialLineLength, int32_t maxHeaderSize, int32_t maxChunkSize)
      : HttpResponseDecoder(HttpDecoderConfig{maxInitialLineLength, maxHeaderSize, maxChunkSize}) {}

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override;
  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override;
  Body bodyOf(const HttpMessage& message) override;
  Throwable causeOfCut(ChannelHandlerContext& ctx) const override;

 private:
  Throwable failure_;  // The latest that the connection has not been seen to survive.
  bool sawCloseNotify_ = false;
};

}  // namespace netty
