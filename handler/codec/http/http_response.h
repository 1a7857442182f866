// HttpResponse: the head of a response. Its body follows as HttpContent.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/http_message.h"
#include "netty_cpp/handler/codec/http/http_response_status.h"

namespace netty {

class HttpResponse : public virtual HttpMessage {
 public:
  const HttpResponseStatus& status() const { return status_; }
  HttpResponse& setStatus(HttpResponseStatus status) {
    status_ = std::move(status);
    return *this;
  }

  // The status line. Headers are left out, because they often hold secrets.
  std::string toString() const override;

 protected:
  HttpResponse(HttpVersion version, const HttpResponseStatus& status) : status_(status) { setProtocolVersion(version); }

 private:
  HttpResponseStatus status_;
};

class DefaultHttpResponse : public HttpResponse {
 public:
  DefaultHttpResponse(HttpVersion version, const HttpResponseStatus& status) : HttpResponse(version, status) {}
  DefaultHttpResponse(HttpVersion version, const HttpResponseStatus& status, HttpHeaders fields)
      : HttpResponse(version, status) {
    headers() = std::move(fields);
  }
  DefaultHttpResponse(HttpVersion version, const HttpResponseStatus& status,
                      const Ref<HttpHeadersFactory>& headersFactory)
      : DefaultHttpResponse(version, status, headersFactory->newHeaders()) {}
};

}  // namespace netty
