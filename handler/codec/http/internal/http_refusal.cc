#include "netty_cpp/handler/codec/http/internal/http_refusal.h"

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"

namespace netty::internal {

Ref<FullHttpResponse> emptyResponse(const HttpResponseStatus& status) {
  auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, Unpooled::emptyBuffer());
  if (!status.isContentAlwaysEmpty()) HttpUtil::setContentLength(*response, 0);
  return response;
}

bool dropRefusedContent(ChannelHandlerContext& ctx, const HttpObject& part) {
  if (part.decoderResult().isFailure()) {
    ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(kCloseGracefully);
  }
  return part.is<LastHttpContent>();
}

}  // namespace netty::internal
