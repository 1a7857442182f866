#include "netty_cpp/handler/codec/http/http_client_upgrade_handler.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty {

HttpClientUpgradeHandler::HttpClientUpgradeHandler(Ref<SourceCodec> sourceCodec, Ref<UpgradeCodec> upgradeCodec,
                                                   int32_t maxContentLength)
    : HttpObjectAggregator(maxContentLength),
      sourceCodec_(std::move(sourceCodec)),
      upgradeCodec_(std::move(upgradeCodec)) {
  if (!sourceCodec_ || !upgradeCodec_)
    throw NullPointerException("an upgrade needs a source codec and an upgrade codec");
}

void HttpClientUpgradeHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  auto* request = msg.as<HttpRequest>();
  if (request != nullptr) {
    if (requested_) throw IllegalStateException("a request was written while an upgrade awaits its answer");
    request = internal::editableHead(msg).as<HttpRequest>();
    request->headers().set(HttpHeaderNames::kUpgrade, upgradeCodec_->protocol());
    std::string options;
    for (const std::string& name : upgradeCodec_->setUpgradeHeaders(ctx, *request)) options += name + ",";
    request->headers().add(HttpHeaderNames::kConnection, options.append(HttpHeaderValues::kUpgrade));
    requested_ = true;
  }
  ctx.write(std::move(msg), promise);
  if (request != nullptr) ctx.fireUserEventTriggered(UpgradeEvent::kUpgradeIssued);
}

void HttpClientUpgradeHandler::decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) {
  const auto* head = msg.as<HttpResponse>();
  if (!requested_ || (head != nullptr ? head->status().isInterim() : !isInMessage())) return out.add(msg);
  if (head != nullptr &&
      (head->status() != HttpResponseStatus::kSwitchingProtocols || msg.decoderResult().isFailure())) {
    ctx.fireUserEventTriggered(UpgradeEvent::kUpgradeRejected);
    ctx.pipeline().removeIfExists(ctx);
    return out.add(msg);
  }
  const Ref<FullHttpMessage> full = aggregate(ctx, msg);
  if (!full) return;
  try {
    upgrade(ctx, *full.as<FullHttpResponse>());
  } catch (...) {
    // The server has switched, so there is no way back to HTTP.
    ctx.fireExceptionCaught(Throwable::current());
    ctx.close();
  }
}

void HttpClientUpgradeHandler::upgrade(ChannelHandlerContext& ctx, FullHttpResponse& response) {
  const AsciiString chosen = response.headers().get(HttpHeaderNames::kUpgrade, upgradeCodec_->protocol());
  if (!chosen.contentEqualsIgnoreCase(upgradeCodec_->protocol())) {
    throw IllegalStateException("the server switched to " + internal::http::excerpt(chosen) +
                                ", which was not offered");
  }
  sourceCodec_->prepareUpgradeFrom(ctx);
  upgradeCodec_->upgradeTo(ctx, response);
  ctx.pipeline().removeIfExists(ctx);
  ctx.fireUserEventTriggered(UpgradeEvent::kUpgradeSuccessful);
  // Last, because the codec hands its leftover bytes on as it goes.
  sourceCodec_->upgradeFrom(ctx);
}

}  // namespace netty
