// HttpConversionUtil translates headers between the HTTP/1 objects and HTTP/2 (RFC 9113, section 8). Its functions
// throw IllegalArgumentException for what has no translation.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http2/http2_headers.h"

namespace netty {

struct HttpConversionUtil {
  // Headers of an HttpMessage that stand for what only HTTP/2 has. They are never sent, nor taken from the peer.
  struct ExtensionHeaderNames {
    static constexpr HttpHeaderName kStreamId{"x-http2-stream-id"};
    static constexpr HttpHeaderName kScheme{"x-http2-scheme"};
    // The :protocol of an extended CONNECT, whose URI is then a path.
    static constexpr HttpHeaderName kProtocol{"x-http2-protocol"};
  };

  // Host becomes :authority, and the headers of an HTTP/1 connection are left out. A request's scheme is that of its
  // URI, or else its kScheme, or else `defaultScheme`. A transfer coding other than chunked or identity is refused.
  static Http2Headers toHttp2Headers(const HttpMessage& message, std::string_view defaultScheme = "http");
  // For trailers.
  static Http2Headers toHttp2Headers(const HttpHeaders& headers);
  // :authority becomes Host, and cookies are joined into one header.
  static void addHttp2ToHttpHeaders(const Http2Headers& from, HttpHeaders& to);
  // A message that is not full is chunked, unless it has a length or can have no body.
  static Ref<HttpRequest> toHttpRequest(int32_t streamId, const Http2Headers& headers);
  static Ref<HttpResponse> toHttpResponse(int32_t streamId, const Http2Headers& headers);
  static Ref<FullHttpRequest> toFullHttpRequest(int32_t streamId, const Http2Headers& headers, ByteBuf content);
  static Ref<FullHttpResponse> toFullHttpResponse(int32_t streamId, const Http2Headers& headers, ByteBuf content);
  static HttpResponseStatus parseStatus(std::string_view status);
};

}  // namespace netty
