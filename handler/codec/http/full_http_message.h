// FullHttpMessage: a head, all of its body and its trailers in one object. Nothing sets Content-Length for you.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/http/http_message.h"
#include "netty_cpp/handler/codec/http/last_http_content.h"

namespace netty {

class FullHttpMessage : public virtual HttpMessage, public LastHttpContent {
 protected:
  explicit FullHttpMessage(ByteBuf&& content) : LastHttpContent(std::move(content)) {}

  // For replace(): gives `other` this message's headers, trailers and result.
  Ref<ByteBufHolder> completeCopy(Ref<FullHttpMessage> other) const;
};

}  // namespace netty
