#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty {

// With virtual bases, each base's constructor and destructor rewrites every table pointer, unless all are inlined.
[[gnu::flatten]] DefaultFullHttpResponse::DefaultFullHttpResponse(HttpVersion version, const HttpResponseStatus& status,
                                                                  ByteBuf&& content)
    : FullHttpResponse(version, status, std::move(content)) {}
[[gnu::flatten]] DefaultFullHttpResponse::~DefaultFullHttpResponse() = default;
[[gnu::flatten]] DefaultHttpRequest::~DefaultHttpRequest() = default;

HttpRequest& HttpRequest::setUri(AsciiString uri) {
  if (!internal::http::isTargetText(uri)) {
    throw IllegalArgumentException("the URI " + internal::http::excerpt(uri) + " has a space or a control character");
  }
  uri_ = std::move(uri);
  return *this;
}

std::string HttpRequest::toString() const {
  return method_.name() + " " + uri_.toString() + " " + protocolVersion().text();
}

std::string HttpResponse::toString() const { return protocolVersion().text() + " " + status_.toString(); }

Ref<ByteBufHolder> FullHttpMessage::completeCopy(Ref<FullHttpMessage> other) const {
  other->headers() = headers();
  other->trailingHeaders() = trailingHeaders();
  other->setDecoderResult(decoderResult());
  return other;
}

Ref<ByteBufHolder> DefaultFullHttpRequest::replace(ByteBuf content) const {
  return completeCopy(make<DefaultFullHttpRequest>(protocolVersion(), method(), uri(), std::move(content)));
}

Ref<ByteBufHolder> DefaultFullHttpResponse::replace(ByteBuf content) const {
  return completeCopy(make<DefaultFullHttpResponse>(protocolVersion(), status(), std::move(content)));
}

}  // namespace netty
