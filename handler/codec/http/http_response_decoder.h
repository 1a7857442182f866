// HttpResponseDecoder turns bytes into HttpResponse and HttpContent; http_object_decoder.h has the rules. A response
// whose first line is malformed comes as "HTTP/1.0 999 Unknown". After a 101, bytes pass through as they are.
//
// It cannot know that a response answers HEAD or CONNECT, so a client normally uses HttpClientCodec instead.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_object_decoder.h"

namespace netty {

class HttpResponseDecoder : public HttpObjectDecoder {
 public:
  explicit HttpResponseDecoder(const HttpDecoderConfig& config = {}) : HttpObjectDecoder(config) {}
  HttpResponseDecoder(int32_t maxInitialLineLength, int32_t maxHeaderSize, int32_t maxChunkSize)
      : HttpObjectDecoder({maxInitialLineLength, maxHeaderSize, maxChunkSize}) {}

 protected:
  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override;
  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override;
  Body bodyOf(const HttpMessage& message) override;
};

}  // namespace netty
