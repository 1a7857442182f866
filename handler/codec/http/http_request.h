// HttpRequest: the head of a request. Its body follows as HttpContent.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/http_message.h"
#include "netty_cpp/handler/codec/http/http_method.h"

namespace netty {
namespace internal {

// What a decoder has already found to be well-formed.
struct CheckedRequestLine {
  std::string_view method;
  std::string_view uri;
};

}  // namespace internal

class HttpRequest : public virtual HttpMessage {
 public:
  const HttpMethod& method() const { return method_; }
  HttpRequest& setMethod(HttpMethod method) {
    method_ = std::move(method);
    return *this;
  }

  // As it is on the wire: QueryStringDecoder takes it apart. The setters and constructors throw
  // IllegalArgumentException for one with a space, CR, LF or another control character.
  const AsciiString& uri() const { return uri_; }
  HttpRequest& setUri(std::string_view uri) { return setUri(AsciiString(uri)); }
  HttpRequest& setUri(AsciiString uri);

  // The request line. Headers are left out, because they often hold secrets.
  std::string toString() const override;

 protected:
  HttpRequest(HttpVersion version, HttpMethod&& method, AsciiString&& uri) : method_(std::move(method)) {
    setProtocolVersion(version);
    setUri(std::move(uri));
  }
  HttpRequest(HttpVersion version, const internal::CheckedRequestLine& line)
      : method_(HttpMethod::valueOf(line.method)), uri_(line.uri) {
    setProtocolVersion(version);
  }

 private:
  HttpMethod method_;
  AsciiString uri_;
};

class DefaultHttpRequest : public HttpRequest {
 public:
  DefaultHttpRequest(HttpVersion version, HttpMethod method, AsciiString uri)
      : HttpRequest(version, std::move(method), std::move(uri)) {}
  DefaultHttpRequest(HttpVersion version, HttpMethod method, std::string_view uri)
      : HttpRequest(version, std::move(method), AsciiString(uri)) {}
  DefaultHttpRequest(HttpVersion version, HttpMethod method, std::string_view uri, HttpHeaders fields)
      : DefaultHttpRequest(version, std::move(method), uri) {
    headers() = std::move(fields);
  }
  DefaultHttpRequest(HttpVersion version, HttpMethod method, std::string_view uri,
                     const Ref<HttpHeadersFactory>& headersFactory)
      : DefaultHttpRequest(version, std::move(method), uri, headersFactory->newHeaders()) {}
  DefaultHttpRequest(HttpVersion version, const internal::CheckedRequestLine& line) : HttpRequest(version, line) {}
  ~DefaultHttpRequest() override;
};

}  // namespace netty
