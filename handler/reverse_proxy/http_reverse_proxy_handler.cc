#include "netty_cpp/handler/reverse_proxy/http_reverse_proxy_handler.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_exception.h"
#include "netty_cpp/handler/reverse_proxy/internal/proxy_exchange.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty {

HttpReverseProxyHandler::HttpReverseProxyHandler(Ref<HttpUpstreams> upstreams, HttpReverseProxyConfig config)
    : upstreams_(std::move(upstreams)), config_(std::move(config)) {
  if (!upstreams_) throw NullPointerException("the upstreams are null");
  if (config_.clientTimeout.count() <= 0 || config_.tunnelTimeout.count() <= 0) {
    throw IllegalArgumentException("clientTimeout and tunnelTimeout must be positive");
  }
}

HttpReverseProxyHandler::~HttpReverseProxyHandler() = default;

void HttpReverseProxyHandler::handlerAdded(ChannelHandlerContext& ctx) {
  exchange_ = std::make_unique<internal::ProxyExchange>(ctx, *upstreams_, config_, [this, &ctx] {
    // The next request waits for a task, so that it does not begin inside the callbacks that end this one.
    if (!held_.isEmpty()) ctx.executor().executeCleanup(ctx.pin([this, &ctx] { resume(ctx); }));
  });
}

void HttpReverseProxyHandler::handlerRemoved(ChannelHandlerContext& /*ctx*/) { stop(); }

void HttpReverseProxyHandler::channelUnregistered(ChannelHandlerContext& ctx) {
  stop();
  if (ctx.channel().isOpen()) ctx.close();
  ctx.fireChannelUnregistered();
}

void HttpReverseProxyHandler::stop() {
  if (exchange_) exchange_->abandon();
  if (timer_) std::exchange(timer_, {}).cancel();
  held_ = {};
  pause_.release();
}

void HttpReverseProxyHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (held_.isEmpty() && (exchange_->takesRequest() || !msg.is<HttpRequest>())) return handle(ctx, std::move(msg));
  held_.addMessage(std::move(msg));
  if (!pause_) pause_ = ctx.pauseReading();
}

void HttpReverseProxyHandler::handle(ChannelHandlerContext& ctx, Message&& msg) {
  if (!exchange_->clientRead(msg)) return void(ctx.fireChannelRead(std::move(msg)));
  if (!timer_) watchClock(ctx, Duration::max());
}

void HttpReverseProxyHandler::resume(ChannelHandlerContext& ctx) {
  try {
    while (!held_.isEmpty() && (exchange_->takesRequest() || !held_.first().value.is<HttpRequest>())) {
      internal::HeldInput::Item item = held_.takeFirst();
      item.kind == internal::HeldInput::Kind::kEvent ? exchange_->clientInputEnded()
                                                     : handle(ctx, std::move(item.value));
    }
    exchange_->clientReadComplete();
  } catch (...) {
    exceptionCaught(ctx, Throwable::current());
  }
  if (held_.isEmpty()) pause_.release();
}

void HttpReverseProxyHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  exchange_->clientReadComplete();
  ctx.fireChannelReadComplete();
}

void HttpReverseProxyHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  exchange_->clientWritabilityChanged();
  ctx.fireChannelWritabilityChanged();
}

void HttpReverseProxyHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (!event.is<ChannelInputShutdownEvent>()) return void(ctx.fireUserEventTriggered(std::move(event)));
  if (!held_.isEmpty()) return held_.addEvent(std::move(event));
  exchange_->clientInputEnded();
}

void HttpReverseProxyHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!cause.isOrIsCausedBy<IOException>() && !cause.is<Http2Exception>()) {
    ctx.fireExceptionCaught(cause);
  }
  stop();
  ctx.close();
}

// One timer serves all the requests of a connection. It waits for at most a part of the shortest timeout, so it is
// early enough for whatever begins meanwhile, and soon notices that a peer has stopped taking its data.
void HttpReverseProxyHandler::watchClock(ChannelHandlerContext& ctx, Duration wait) {
  if (ctx.isRemoved() || !ctx.channel().isActive()) return;
  constexpr int32_t kChecksInTimeout = 4;
  const Duration shortest = std::min({config_.clientTimeout, config_.tunnelTimeout, upstreams_->timeout()});
  wait = std::min(wait, Duration(shortest / kChecksInTimeout));
  const auto check = [this, &ctx] {
    timer_ = {};
    if (const std::optional<Duration> left = exchange_->checkTime(); left && !timer_) watchClock(ctx, *left);
  };
  timer_ = internal::scheduleFor(ctx, check, wait);
}

}  // namespace netty
