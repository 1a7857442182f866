// HttpToHttp2ConnectionHandler lets a pipeline write HttpObjects over HTTP/2. An InboundHttp2ToHttpAdapter does the
// reading.
//
// A head goes on the stream that its HttpConversionUtil::ExtensionHeaderNames::kStreamId names. A request without that
// header opens the next stream. Content goes on the stream of the last head, so write one message at a time. A write
// that makes a body longer than its Content-Length, or ends it shorter, fails and resets the stream. On a client, the
// failure of a stream also goes to the next handler's exceptionCaught(), as an Http2Exception::StreamException. The
// other rules are those of Http2ConnectionHandler.
#pragma once

#include <optional>

#include "netty_cpp/handler/codec/http/http_object.h"
#include "netty_cpp/handler/codec/http/http_scheme.h"
#include "netty_cpp/handler/codec/http2/http2_connection_handler_builder.h"

namespace netty {
namespace internal {

class OutboundMessage;

}  // namespace internal

class HttpToHttp2ConnectionHandler : public Http2ConnectionHandler {
 public:
  // `scheme` is for a request that names none. By default it is https if the pipeline has TLS, and otherwise http.
  HttpToHttp2ConnectionHandler(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                               const Http2Settings& initialSettings, std::optional<HttpScheme> scheme = std::nullopt);

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;

 protected:
  void onStreamError(ChannelHandlerContext& ctx, bool outbound, const Throwable& cause,
                     const Http2Exception::StreamException& http2Ex) override;

 private:
  void writeObject(ChannelHandlerContext& ctx, HttpObject& object, const ChannelPromise& promise);
  internal::OutboundMessage messageOn(const Ref<Http2Stream>& stream) const;

  const Http2Connection::PropertyKey<internal::OutboundMessage> messageKey_;
  const std::optional<HttpScheme> scheme_;
  int32_t currentStreamId_ = 0;
};

class HttpToHttp2ConnectionHandlerBuilder final
    : public AbstractHttp2ConnectionHandlerBuilder<HttpToHttp2ConnectionHandler, HttpToHttp2ConnectionHandlerBuilder> {
 public:
  using AbstractHttp2ConnectionHandlerBuilder::build;

  HttpToHttp2ConnectionHandlerBuilder& httpScheme(HttpScheme scheme) { return set(scheme_, scheme); }

 private:
  Ref<HttpToHttp2ConnectionHandler> build(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                                          const Http2Settings& initialSettings) override {
    return make<HttpToHttp2ConnectionHandler>(std::move(decoder), std::move(encoder), initialSettings, scheme_);
  }

  std::optional<HttpScheme> scheme_;
};

}  // namespace netty
