// LastHttpContent: the end of a message, with the last of its body and, if that is chunked, its trailers.
#pragma once

#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/http_content.h"
#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/handler/codec/http/http_headers_factory.h"

namespace netty {

class LastHttpContent : public HttpContent {
 public:
  // Java's EMPTY_LAST_CONTENT. Each is a new object, so that threads share no count.
  static Ref<LastHttpContent> emptyLastContent();

  HttpHeaders& trailingHeaders() { return trailers_; }
  const HttpHeaders& trailingHeaders() const { return trailers_; }

 protected:
  LastHttpContent() = default;
  explicit LastHttpContent(ByteBuf&& content) : HttpContent(std::move(content)) {}

 private:
  HttpHeaders trailers_;
};

class DefaultLastHttpContent : public LastHttpContent {
 public:
  DefaultLastHttpContent() {}  // NOLINT(modernize-use-equals-default): spares zeroing it first.
  explicit DefaultLastHttpContent(ByteBuf content) : LastHttpContent(std::move(content)) {}
  DefaultLastHttpContent(ByteBuf content, HttpHeaders trailers) : LastHttpContent(std::move(content)) {
    trailingHeaders() = std::move(trailers);
  }
  DefaultLastHttpContent(ByteBuf content, const Ref<HttpHeadersFactory>& trailersFactory)
      : DefaultLastHttpContent(std::move(content), trailersFactory->newEmptyHeaders()) {}
  ~DefaultLastHttpContent() override;

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

}  // namespace netty
