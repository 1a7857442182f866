#include "netty_cpp/handler/codec/http/last_http_content.h"

namespace netty {

Ref<ByteBufHolder> DefaultHttpContent::replace(ByteBuf content) const {
  auto other = make<DefaultHttpContent>(std::move(content));
  other->setDecoderResult(decoderResult());
  return other;
}

Ref<LastHttpContent> LastHttpContent::emptyLastContent() { return make<DefaultLastHttpContent>(); }

Ref<ByteBufHolder> DefaultLastHttpContent::replace(ByteBuf content) const {
  auto other = make<DefaultLastHttpContent>(std::move(content));
  other->setDecoderResult(decoderResult());
  other->trailingHeaders() = trailingHeaders();
  return other;
}

}  // namespace netty
