// FullHttpRequest: a whole request, as HttpObjectAggregator gives it or a client writes it.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http/http_request.h"

namespace netty {

class FullHttpRequest : public HttpRequest, public FullHttpMessage {
 public:
  std::string toString() const override { return HttpRequest::toString(); }

 protected:
  FullHttpRequest(HttpVersion version, HttpMethod&& method, AsciiString&& uri, ByteBuf&& content)
      : HttpRequest(version, std::move(method), std::move(uri)), FullHttpMessage(std::move(content)) {}
};

class DefaultFullHttpRequest : public FullHttpRequest {
 public:
  // Without `content`, it has an empty buffer that can grow.
  DefaultFullHttpRequest(HttpVersion version, HttpMethod method, AsciiString uri,
                         ByteBuf content = ByteBufAllocator::defaultAllocator().buffer(0))
      : FullHttpRequest(version, std::move(method), std::move(uri), std::move(content)) {}
  DefaultFullHttpRequest(HttpVersion version, HttpMethod method, std::string_view uri,
                         ByteBuf content = ByteBufAllocator::defaultAllocator().buffer(0))
      : FullHttpRequest(version, std::move(method), AsciiString(uri), std::move(content)) {}
  DefaultFullHttpRequest(HttpVersion version, HttpMethod method, std::string_view uri, ByteBuf content,
                         HttpHeaders fields, HttpHeaders trailers)
      : DefaultFullHttpRequest(version, std::move(method), uri, std::move(content)) {
    headers() = std::move(fields);
    trailingHeaders() = std::move(trailers);
  }
  DefaultFullHttpRequest(HttpVersion version, HttpMethod method, std::string_view uri, ByteBuf content,
                         const Ref<HttpHeadersFactory>& headersFactory, const Ref<HttpHeadersFactory>& trailersFactory)
      : DefaultFullHttpRequest(version, std::move(method), uri, std::move(content), headersFactory->newHeaders(),
                               trailersFactory->newEmptyHeaders()) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

}  // namespace netty
