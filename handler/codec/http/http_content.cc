#include "netty_cpp/handler/codec/http/last_http_content.h"

namespace netty {

Ref<ByteBufHolder> DefaultHttpContent::replace(ByteBuf content) const {
  auto other = make<DefaultHttpContent>(std::move(content));
  other->setDecoderResult(decoderResult());
  return other;
}

// With virtual bases, each base's constructor and destructor rewrites every table pointer, unless all are inlined.
[[gnu::flatten]] Ref<LastHttpContent> LastHttpContent::emptyLastContent() { return make<DefaultLastHttpContent>(); }

[[gnu::flatten]] DefaultLastHttpContent::~DefaultLastHttpContent() = default;

Ref<ByteBufHolder> DefaultLastHttpContent::replace(ByteBuf content) const {
  auto other = make<DefaultLastHttpContent>(std::move(content));
  other->setDecoderResult(decoderResult());
  other->trailingHeaders() = trailingHeaders();
  return other;
}

}  // namespace netty
