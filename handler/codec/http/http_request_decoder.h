// HttpRequestDecoder turns bytes into HttpRequest and HttpContent; http_object_decoder.h has the rules. A request whose
// first line is malformed comes as "GET /bad-request HTTP/1.0". A server normally uses HttpServerCodec instead.
//
// A head that takes longer than requestHeadTimeout comes as a malformed one, with HttpHeadTimeoutException.
#pragma once

#include <chrono>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/http_object_decoder.h"

namespace netty {

class HttpRequestDecoder : public HttpObjectDecoder {
 public:
  explicit HttpRequestDecoder(const HttpDecoderConfig& config = {}) : HttpObjectDecoder(config) {}
  HttpRequestDecoder(int32_t maxInitialLineLength, int32_t maxHeaderSize, int32_t maxChunkSize)
      : HttpObjectDecoder({maxInitialLineLength, maxHeaderSize, maxChunkSize}) {}

  void channelRegistered(ChannelHandlerContext& ctx) override;
  void channelUnregistered(ChannelHandlerContext& ctx) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void read(ChannelHandlerContext& ctx) override;

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  void handlerRemoved0(ChannelHandlerContext& ctx) override { stopHeadTimer(); }
  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override;
  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override;
  Body bodyOf(const HttpMessage& message) override { return Body::kDeclaredOrNone; }
  // The present head has had its time. If this gives false, it is called again a second later.
  virtual bool handleHeadTimeout(ChannelHandlerContext& ctx);
  // Whether input would be read if the peer sent some.
  bool isReading(Channel& channel) const;

 private:
  void failLateHead(ByteBuf& in, MessageList& out);
  void timeHead(ChannelHandlerContext& ctx);
  void checkHeadTime(ChannelHandlerContext& ctx);
  void stopHeadTimer();

  ScheduledFuture headTimer_;  // Null unless a read has lately ended inside a head.
  std::chrono::nanoseconds headTime_{};
  std::chrono::steady_clock::time_point lastSample_;
  bool wasReading_ = false;
  bool readRequested_ = false;  // With autoRead off, since the last message.
  bool timedOut_ = false;
};

}  // namespace netty
