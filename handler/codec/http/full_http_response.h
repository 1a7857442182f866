// FullHttpResponse: a whole response, as HttpObjectAggregator gives it or a server writes it.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http/http_response.h"

namespace netty {

class FullHttpResponse : public HttpResponse, public FullHttpMessage {
 public:
  std::string toString() const override { return HttpResponse::toString(); }

 protected:
  FullHttpResponse(HttpVersion version, const HttpResponseStatus& status, ByteBuf&& content)
      : HttpResponse(version, status), FullHttpMessage(std::move(content)) {}
};

class DefaultFullHttpResponse : public FullHttpResponse {
 public:
  // Without `content`, it has an empty buffer that can grow.
  DefaultFullHttpResponse(HttpVersion version, const HttpResponseStatus& status,
                          ByteBuf&& content = ByteBufAllocator::defaultAllocator().buffer(0));
  DefaultFullHttpResponse(HttpVersion version, const HttpResponseStatus& status, ByteBuf&& content, HttpHeaders fields,
                          HttpHeaders trailers)
      : DefaultFullHttpResponse(version, status, std::move(content)) {
    headers() = std::move(fields);
    trailingHeaders() = std::move(trailers);
  }
  DefaultFullHttpResponse(HttpVersion version, const HttpResponseStatus& status, ByteBuf&& content,
                          const Ref<HttpHeadersFactory>& headersFactory, const Ref<HttpHeadersFactory>& trailersFactory)
      : DefaultFullHttpResponse(version, status, std::move(content), headersFactory->newHeaders(),
                                trailersFactory->newEmptyHeaders()) {}
  ~DefaultFullHttpResponse() override;

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

}  // namespace netty
