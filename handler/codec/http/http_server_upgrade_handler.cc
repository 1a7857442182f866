#include "netty_cpp/handler/codec/http/http_server_upgrade_handler.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty {

HttpServerUpgradeHandler::HttpServerUpgradeHandler(Ref<SourceCodec> sourceCodec,
                                                   UpgradeCodecFactory upgradeCodecFactory, int32_t maxContentLength)
    : HttpObjectAggregator(maxContentLength),
      sourceCodec_(std::move(sourceCodec)),
      factory_(std::move(upgradeCodecFactory)) {
  if (!sourceCodec_ || !factory_) throw NullPointerException("an upgrade needs a source codec and a factory");
}

void HttpServerUpgradeHandler::decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) {
  if (isClosing()) return;
  if (auto* request = msg.as<HttpRequest>()) chooseCodec(*request);
  if (!codec_) return passOn(msg, out);
  const Ref<FullHttpMessage> full = aggregate(ctx, msg);
  if (full && (full->decoderResult().isFailure() || !upgrade(ctx, *full.as<FullHttpRequest>()))) passOn(*full, out);
}

bool HttpServerUpgradeHandler::answersItself(const Message& msg) const {
  const auto* request = msg.as<HttpRequest>();
  return request != nullptr && request->headers().contains(HttpHeaderNames::kUpgrade);
}

void HttpServerUpgradeHandler::chooseCodec(HttpRequest& request) {
  codec_.reset();
  const HttpHeaders& headers = request.headers();
  const auto isConnectionOption = [&](std::string_view name) {
    return headers.contains(name) && headers.containsValue(HttpHeaderNames::kConnection, name, true);
  };
  // RFC 9110 has a server ignore the header in HTTP/1.0.
  if (!isConnectionOption(HttpHeaderNames::kUpgrade) || request.protocolVersion() < HttpVersion::kHttp11 ||
      !shouldHandleUpgradeRequest(request)) {
    return;
  }
  for (const AsciiString& offers : headers.getAll(HttpHeaderNames::kUpgrade)) {
    for (std::string_view list = offers; !list.empty() && !codec_;) {
      protocol_ = internal::http::takeElement(list);
      if (!protocol_.empty()) codec_ = factory_(protocol_);
    }
  }
  if (codec_ && !std::ranges::all_of(codec_->requiredUpgradeHeaders(), isConnectionOption)) codec_.reset();
}

bool HttpServerUpgradeHandler::upgrade(ChannelHandlerContext& ctx, FullHttpRequest& request) {
  const Ref<UpgradeCodec> codec = std::move(codec_);
  Ref<FullHttpResponse> response = internal::emptyResponse(HttpResponseStatus::kSwitchingProtocols);
  response->headers()
      .add(HttpHeaderNames::kConnection, HttpHeaderValues::kUpgrade)
      .add(HttpHeaderNames::kUpgrade, protocol_);
  if (!codec->prepareUpgradeResponse(ctx, request, response->headers())) return false;

  ctx.writeAndFlush(std::move(response)).addListener(ChannelFutureListener::kCloseOnFailure);
  try {
    codec->upgradeTo(ctx, request);
  } catch (...) {
    ctx.close();  // The peer has been told, so there is no way back to HTTP.
    throw;
  }
  ctx.fireUserEventTriggered(UpgradeEvent(protocol_, request));
  ctx.pipeline().removeIfExists(ctx);
  // Last, because the codec hands its leftover bytes on as it goes.
  sourceCodec_->upgradeFrom(ctx);
  return true;
}

}  // namespace netty
