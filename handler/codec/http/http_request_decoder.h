// HttpRequestDecoder turns bytes into HttpRequest and HttpContent; http_object_decoder.h has the rules. A request whose
// first line is malformed comes as "GET /bad-request HTTP/1.0". A server normally uses HttpServerCodec instead.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/http_object_decoder.h"

namespace netty {

class HttpRequestDecoder : public HttpObjectDecoder {
 public:
  explicit HttpRequestDecoder(const HttpDecoderConfig& config = {}) : HttpObjectDecoder(config) {}
  HttpRequestDecoder(int32_t maxInitialLineLength, int32_t maxHeaderSize, int32_t maxChunkSize)
      : HttpObjectDecoder({maxInitialLineLength, maxHeaderSize, maxChunkSize}) {}

 protected:
  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override;
  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override;
  Body bodyOf(const HttpMessage& message) override { return Body::kDeclaredOrNone; }
};

}  // namespace netty
