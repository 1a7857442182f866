#include "netty_cpp/handler/codec/http/internal/http_refusal.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"

namespace netty::internal {

Ref<FullHttpResponse> emptyResponse(const HttpResponseStatus& status) {
  auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, Unpooled::emptyBuffer());
  if (!status.isContentAlwaysEmpty()) HttpUtil::setContentLength(*response, 0);
  return response;
}

bool declaresBody(const HttpMessage& request) {
  return HttpUtil::isTransferEncodingChunked(request) || HttpUtil::getContentLength(request, 0) > 0;
}

void sendRefusal(ChannelHandlerContext& ctx, Message response, bool close) {
  if (close) HttpUtil::setKeepAlive(editableHead(response), false);
  const ChannelFuture sent = ctx.writeAndFlush(std::move(response));
  close ? sent.addListener(kCloseGracefully) : sent.addListener(ChannelFutureListener::kCloseOnFailure);
}

bool dropRefusedContent(ChannelHandlerContext& ctx, const HttpObject& part) {
  if (part.decoderResult().isFailure()) {
    ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(kCloseGracefully);
  }
  return part.is<LastHttpContent>();
}

}  // namespace netty::internal
