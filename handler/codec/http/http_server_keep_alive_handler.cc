#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/pass_write_on.h"

namespace netty {
namespace {

bool allowsAnother(const HttpResponse& response) {
  return HttpUtil::isKeepAlive(response) &&
         (HttpUtil::isContentLengthSet(response) || HttpUtil::isTransferEncodingChunked(response) ||
          response.status().isContentAlwaysEmpty() || response.status() == HttpResponseStatus::kResetContent);
}

}  // namespace

void HttpServerKeepAliveHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (const auto* request = msg.as<HttpRequest>()) {
    droppingInput_ = !takesRequests_;
    if (takesRequests_) {
      ++unanswered_;
      hadRequest_ = true;
      takesRequests_ = !draining_ && HttpUtil::isKeepAlive(*request);
    }
  }
  if (!droppingInput_ || !msg.is<HttpObject>()) ctx.fireChannelRead(std::move(msg));
}

void HttpServerKeepAliveHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelDrainEvent>() && !std::exchange(draining_, true) && hadRequest_) {
    takesRequests_ = false;
    if (unanswered_ == 0) inLastResponse_ = true;
    if (unanswered_ == 0 && !inResponse_) {
      ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(kCloseGracefully);
    }
  }
  ctx.fireUserEventTriggered(std::move(event));
}

void HttpServerKeepAliveHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  auto* response = msg.as<HttpResponse>();
  if (response != nullptr && response->status().codeClass() != HttpStatusClass::kInformational) {
    if (unanswered_ > 0) --unanswered_;
    inResponse_ = true;
    if ((unanswered_ == 0 && !takesRequests_) || !allowsAnother(*response)) {
      takesRequests_ = false;
      inLastResponse_ = true;
      response = internal::editableHead(msg).as<HttpResponse>();
      HttpUtil::setKeepAlive(*response, false);
    }
  }
  const bool ends =
      inResponse_ && msg.is<LastHttpContent>() && (response == nullptr || !response->status().isInterim());
  if (ends) inResponse_ = false;
  if (ends && inLastResponse_) {
    internal::writeAndCloseGracefully(ctx, std::move(msg), promise);
  } else {
    internal::passWriteOn(ctx, std::move(msg), promise);
  }
}

}  // namespace netty
