#include "netty_cpp/handler/codec/http/http_object_aggregator.h"

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

Ref<FullHttpMessage> withoutBody(const HttpMessage& head) {
  Ref<FullHttpMessage> full;
  if (const auto* request = head.as<HttpRequest>()) {
    full = make<DefaultFullHttpRequest>(head.protocolVersion(), request->method(), request->uri(),
                                        Unpooled::emptyBuffer());
  } else if (const auto* response = head.as<HttpResponse>()) {
    full = make<DefaultFullHttpResponse>(head.protocolVersion(), response->status(), Unpooled::emptyBuffer());
  } else {
    throw UnsupportedMessageTypeException(head.toString() + " is neither an HttpRequest nor an HttpResponse");
  }
  full->headers() = head.headers();
  HttpUtil::setTransferEncodingChunked(*full, false);
  // Another coding can be neither last nor beside a length (RFC 9112, section 6), so such a message stays chunked.
  if (full->headers().contains(HttpHeaderNames::kTransferEncoding)) HttpUtil::setTransferEncodingChunked(*full, true);
  return full;
}

}  // namespace

HttpObjectAggregator::HttpObjectAggregator(int32_t maxContentLength, bool closeOnExpectationFailed)
    : maxContentLength_(internal::checkAtLeast(0, maxContentLength, "maxContentLength")),
      closeOnExpectationFailed_(closeOnExpectationFailed) {}

void HttpObjectAggregator::decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) {
  if (isClosing()) return;
  if (!isInMessage() && !msg.is<HttpMessage>()) return out.add(msg);  // Its head came before this handler did.
  if (const Ref<FullHttpMessage> full = aggregate(ctx, msg)) passOn(*full, out);
}

void HttpObjectAggregator::passOn(HttpObject& msg, MessageList& out) {
  if (msg.is<HttpRequest>()) notePassedOn();
  out.add(msg);
}

bool HttpObjectAggregator::answersItself(const Message& msg) const {
  if (const auto* request = msg.as<HttpRequest>()) {
    return !request->is<FullHttpMessage>() && request->decoderResult().isSuccess() &&
           (request->headers().contains(HttpHeaderNames::kExpect) ||
            HttpUtil::getContentLength(*request, 0) > maxContentLength_);
  }
  const auto* content = msg.as<HttpContent>();
  return content != nullptr && current_ && exceedsLimit(*content);
}

bool HttpObjectAggregator::exceedsLimit(const HttpContent& content) const {
  return content.content().readableBytes() > maxContentLength_ - body_.size();
}

Ref<FullHttpMessage> HttpObjectAggregator::aggregate(ChannelHandlerContext& ctx, HttpObject& part) {
  if (auto* head = part.as<HttpMessage>()) return begin(ctx, *head);
  if (dropping_) {
    dropping_ = !internal::dropRefusedContent(ctx, part);
    return nullptr;
  }
  auto* content = part.as<HttpContent>();
  return content != nullptr && current_ ? append(ctx, *content) : nullptr;
}

Ref<FullHttpMessage> HttpObjectAggregator::begin(ChannelHandlerContext& ctx, HttpMessage& head) {
  dropping_ = false;
  if (std::exchange(current_, nullptr)) {
    body_.clear();
    throw DecoderException("an HTTP message began before the LastHttpContent of the previous one");
  }
  if (auto* full = head.as<FullHttpMessage>()) return *full;
  if (head.decoderResult().isFailure()) {
    current_ = withoutBody(head);
    return finish(head.decoderResult());
  }
  // A response is not refused for this until its body begins, because the answer to HEAD has a length and no body.
  declaredTooLong_ = HttpUtil::getContentLength(head, 0) > maxContentLength_;
  auto* request = head.as<HttpRequest>();
  dropping_ = true;  // Also if an override of handleOversizedMessage() throws.
  if (request != nullptr && !admit(ctx, *request)) return nullptr;
  dropping_ = false;
  current_ = withoutBody(head);
  return nullptr;
}

bool HttpObjectAggregator::admit(ChannelHandlerContext& ctx, HttpRequest& request) {
  const bool waits = HttpUtil::is100ContinueExpected(request);
  if (HttpUtil::isUnsupportedExpectation(request) || (waits && declaredTooLong_)) {
    ctx.pipeline().fireUserEventTriggered(HttpExpectationFailedEvent());
    refuse(ctx, waits ? HttpResponseStatus::kRequestEntityTooLarge : HttpResponseStatus::kExpectationFailed,
           closeOnExpectationFailed_ || internal::declaresBody(request) || !HttpUtil::isKeepAlive(request));
    return false;
  }
  if (declaredTooLong_) {
    handleOversizedMessage(ctx, request);
    return false;
  }
  if (waits) {
    request.headers().remove(HttpHeaderNames::kExpect);
    ctx.writeAndFlush(internal::emptyResponse(HttpResponseStatus::kContinue), ctx.voidPromise());
  }
  return true;
}

void HttpObjectAggregator::refuse(ChannelHandlerContext& ctx, const HttpResponseStatus& status, bool close) {
  closing_ = close;
  internal::sendRefusal(ctx, internal::emptyResponse(status), close);
}

Ref<FullHttpMessage> HttpObjectAggregator::append(ChannelHandlerContext& ctx, HttpContent& content) {
  const auto* last = content.as<LastHttpContent>();
  if (content.content().isReadable()) {
    if (declaredTooLong_ || exceedsLimit(content)) {
      body_.clear();
      dropping_ = last == nullptr;
      handleOversizedMessage(ctx, *std::exchange(current_, nullptr));
      return nullptr;
    }
    body_.append(ctx.alloc(), content.content().slice());
  }
  if (last != nullptr) current_->trailingHeaders() = last->trailingHeaders();
  return last != nullptr || content.decoderResult().isFailure() ? finish(content.decoderResult()) : nullptr;
}

Ref<FullHttpMessage> HttpObjectAggregator::finish(const DecoderResult& result) {
  if (!HttpUtil::isContentLengthSet(*current_) && !HttpUtil::isTransferEncodingChunked(*current_)) {
    HttpUtil::setContentLength(*current_, body_.size());
  }
  if (body_.size() > 0) current_->content() = std::move(body_.bytes());
  current_->setDecoderResult(result);
  return std::exchange(current_, nullptr);
}

void HttpObjectAggregator::handleOversizedMessage(ChannelHandlerContext& ctx, HttpMessage& oversized) {
  if (oversized.is<HttpRequest>()) {
    return refuse(ctx, HttpResponseStatus::kRequestEntityTooLarge,
                  oversized.is<FullHttpMessage>() || !HttpUtil::isKeepAlive(oversized));
  }
  ctx.close();
  throw TooLongHttpContentException("the response's body is longer than " + std::to_string(maxContentLength_) +
                                    " bytes");
}

void HttpObjectAggregator::channelInactive(ChannelHandlerContext& ctx) {
  stopWaiting(ctx);
  body_.clear();
  if (std::exchange(current_, nullptr)) {
    ctx.fireExceptionCaught(PrematureChannelClosureException("the connection ended in the middle of a message's body"));
  }
  ctx.fireChannelInactive();
}

}  // namespace netty
