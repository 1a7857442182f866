// HttpMessage: what the head of a request and of a response have in common.
#pragma once

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/handler/codec/http/http_headers_factory.h"
#include "netty_cpp/handler/codec/http/http_object.h"
#include "netty_cpp/handler/codec/http/http_version.h"

namespace netty {

class HttpMessage : public virtual HttpObject {
 public:
  HttpVersion protocolVersion() const { return version_; }
  void setProtocolVersion(HttpVersion version) { version_ = version; }
  HttpHeaders& headers() { return headers_; }
  const HttpHeaders& headers() const { return headers_; }

 protected:
  HttpMessage() = default;

 private:
  HttpVersion version_ = HttpVersion::kHttp11;
  HttpHeaders headers_;
};

}  // namespace netty
