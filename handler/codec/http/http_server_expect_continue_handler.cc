#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"

namespace netty {

bool HttpServerExpectContinueHandler::answersItself(const Message& msg) const {
  const auto* request = msg.as<HttpRequest>();
  return request != nullptr && HttpUtil::is100ContinueExpected(*request);
}

// Nearly every message is none of this handler's business, and passes with one look.
void HttpServerExpectContinueHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const auto* request = msg.as<HttpRequest>();
  if (dropping_ || closing_ || isHolding() || (request != nullptr && HttpUtil::is100ContinueExpected(*request)))
      [[unlikely]]
    return AnswersInTurn::channelRead(ctx, std::move(msg));
  if (request != nullptr) notePassedOn();
  ctx.fireChannelRead(std::move(msg));
}

void HttpServerExpectContinueHandler::readInTurn(ChannelHandlerContext& ctx, Message&& msg) {
  if (closing_ && msg.is<HttpObject>()) return;
  if (auto* request = msg.as<HttpRequest>()) {
    dropping_ = HttpUtil::is100ContinueExpected(*request) && !admit(ctx, *request);
    if (!dropping_) notePassedOn();
  }
  if (const auto* part = dropping_ ? msg.as<HttpObject>() : nullptr) {
    dropping_ = !internal::dropRefusedContent(ctx, *part);
    // The application, which got nothing, will not ask.
    if (!closing_ && !ctx.channel().config().isAutoRead()) ctx.read();
  } else {
    ctx.fireChannelRead(std::move(msg));
  }
}

bool HttpServerExpectContinueHandler::admit(ChannelHandlerContext& ctx, HttpRequest& request) {
  if (Ref<FullHttpResponse> goAhead = acceptMessage(request)) {
    HttpUtil::set100ContinueExpected(request, false);
    ctx.writeAndFlush(std::move(goAhead)).addListener(ChannelFutureListener::kCloseOnFailure);
    return true;
  }
  Ref<FullHttpResponse> refusal = rejectResponse(request);
  ctx.pipeline().fireUserEventTriggered(HttpExpectationFailedEvent());
  closing_ = internal::declaresBody(request);
  internal::sendRefusal(ctx, std::move(refusal), closing_);
  return false;
}

Ref<FullHttpResponse> HttpServerExpectContinueHandler::acceptMessage(HttpRequest& request) {
  return internal::emptyResponse(HttpResponseStatus::kContinue);
}

Ref<FullHttpResponse> HttpServerExpectContinueHandler::rejectResponse(HttpRequest& request) {
  return internal::emptyResponse(HttpResponseStatus::kExpectationFailed);
}

}  // namespace netty
