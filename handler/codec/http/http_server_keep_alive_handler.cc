#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/last_http_content.h"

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
      takesRequests_ = HttpUtil::isKeepAlive(*request);
    }
  }
  if (!droppingInput_ || !msg.is<HttpObject>()) ctx.fireChannelRead(std::move(msg));
}

void HttpServerKeepAliveHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  auto* response = msg.as<HttpResponse>();
  if (response != nullptr && response->status().codeClass() != HttpStatusClass::kInformational) {
    if (unanswered_ > 0) --unanswered_;
    if ((unanswered_ == 0 && !takesRequests_) || !allowsAnother(*response)) {
      takesRequests_ = false;
      inLastResponse_ = true;
      HttpUtil::setKeepAlive(*response, false);
    }
  }
  if (inLastResponse_ && msg.is<LastHttpContent>()) {
    internal::addTidyingListener(ChannelFuture(ctx.write(std::move(msg), promise.unvoid())),
                                 ChannelFutureListener::kClose);
  } else {
    ctx.write(std::move(msg), promise);
  }
}

}  // namespace netty
