// HttpContent: a piece of a body. A decoded one shares the bytes that were read. Where a body is cut means nothing.
#pragma once

#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/http_object.h"

namespace netty {

class HttpContent : public virtual HttpObject, public virtual ByteBufHolder {
 public:
  ByteBuf& content() final { return content_; }
  const ByteBuf& content() const final { return content_; }

 protected:
  HttpContent() : content_(Unpooled::emptyBuffer()) {}
  explicit HttpContent(ByteBuf&& content) : content_(std::move(content)) {}

 private:
  ByteBuf content_;
};

class DefaultHttpContent : public HttpContent {
 public:
  explicit DefaultHttpContent(ByteBuf content) : HttpContent(std::move(content)) {}
  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

}  // namespace netty
