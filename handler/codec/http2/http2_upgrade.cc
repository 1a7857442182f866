// The three ways from a cleartext connection to HTTP/2.
#include "netty_cpp/handler/codec/http2/cleartext_http2_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http2_client_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_server_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"
#include "netty_cpp/handler/codec/http2/internal/http2_settings_payload.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr std::string_view kSettingsHeader = Http2CodecUtil::kHttpUpgradeSettingsHeader;

// Throws IllegalArgumentException with the reason why the request must stay on HTTP/1.1.
Http2Settings settingsOfOffer(Channel& connection, FullHttpRequest& request) {
  // A proxy that ends TLS and passes an upgrade on would no longer see the requests that it is meant to check.
  if (internal::schemeOf(connection) == "https") throw IllegalArgumentException("h2c is not for TLS");
  if (request.method() == HttpMethod::kConnect) throw IllegalArgumentException("the request is CONNECT");
  const std::vector<AsciiString> values = request.headers().getAll(kSettingsHeader);
  std::optional<Http2Settings> settings = values.size() == 1 ? internal::parseSettingsHeader(values[0]) : std::nullopt;
  if (!settings) throw IllegalArgumentException("it needs one well-formed HTTP2-Settings header");
  HttpConversionUtil::toHttp2Headers(request);  // After the 101 it would be too late to find that this throws.
  return std::move(*settings);
}

}  // namespace

std::vector<std::string> Http2ServerUpgradeCodec::requiredUpgradeHeaders() const {
  return {std::string(kSettingsHeader)};
}

bool Http2ServerUpgradeCodec::prepareUpgradeResponse(ChannelHandlerContext& ctx, FullHttpRequest& upgradeRequest,
                                                     HttpHeaders& /*upgradeHeaders*/) {
  try {
    peerSettings_ = settingsOfOffer(ctx.channel(), upgradeRequest);
    return true;
  } catch (const IllegalArgumentException& refusal) {
    static constexpr InternalLogger kUpgradeLogger("netty.Http2ServerUpgradeCodec");
    kUpgradeLogger.debug("{} is not upgraded to HTTP/2: {}", ctx.channel(), refusal.what());
    return false;
  }
}

void Http2ServerUpgradeCodec::upgradeTo(ChannelHandlerContext& ctx, FullHttpRequest& /*upgradeRequest*/) {
  ctx.pipeline().addAfter(ctx, handlerName_, connectionHandler_);
  // They are added from the last, since an initializer among them leaves no place to add the next one after.
  for (auto each = handlers_.rbegin(); each != handlers_.rend(); ++each) {
    ctx.pipeline().addAfter(connectionHandler_, "", *each);
  }
  connectionHandler_->onHttpServerUpgrade(peerSettings_);
}

Http2ClientUpgradeCodec::Http2ClientUpgradeCodec(std::string handlerName, Ref<Http2ConnectionHandler> connectionHandler,
                                                 Ref<ChannelHandler> second)
    : handlerName_(std::move(handlerName)),
      connectionHandler_(std::move(connectionHandler)),
      second_(std::move(second)) {
  if (!connectionHandler_) throw NullPointerException("an upgrade needs a connection handler");
}

std::vector<std::string> Http2ClientUpgradeCodec::setUpgradeHeaders(ChannelHandlerContext& /*ctx*/,
                                                                    HttpRequest& upgradeRequest) {
  // nghttp2 allows a larger table or larger frames only once they have been acknowledged, which a header never is. The
  // server learns of them from the first SETTINGS frame instead.
  Http2Settings settings = connectionHandler_->decoder().localSettings();
  settings.remove(Http2Settings::kHeaderTableSize).remove(Http2Settings::kMaxFrameSize);
  upgradeRequest.headers().set(kSettingsHeader, internal::settingsHeaderOf(settings));
  isHeadRequest_ = upgradeRequest.method() == HttpMethod::kHead;
  return {std::string(kSettingsHeader)};
}

void Http2ClientUpgradeCodec::upgradeTo(ChannelHandlerContext& ctx, FullHttpResponse& /*upgradeResponse*/) {
  const bool addsBoth = second_.is<Http2MultiplexHandler>();
  ctx.pipeline().addAfter(ctx, handlerName_, second_ && !addsBoth ? second_ : Ref<ChannelHandler>(connectionHandler_));
  if (addsBoth) ctx.pipeline().addAfter(connectionHandler_, "", second_);
  connectionHandler_->onHttpClientUpgrade(isHeadRequest_);
}

void CleartextHttp2ServerUpgradeHandler::handlerAdded(ChannelHandlerContext& ctx) {
  ctx.pipeline().addAfter(ctx, "", upgradeHandler_).addAfter(ctx, "", codec_);
}

void CleartextHttp2ServerUpgradeHandler::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& /*out*/) {
  constexpr std::string_view kPreface = Http2CodecUtil::kConnectionPreface;
  const std::string_view start = in.readableView().substr(0, kPreface.size());
  if (!kPreface.starts_with(start)) return void(ctx.pipeline().removeIfExists(ctx));
  if (start != kPreface) return;
  ctx.pipeline().removeIfExists(codec_);
  ctx.pipeline().removeIfExists(upgradeHandler_);
  ctx.pipeline().addAfter(ctx, "", http2Handler_);
  // The event comes before the bytes, so that the handlers of HTTP/1.1 can leave before the first request.
  ctx.fireUserEventTriggered(PriorKnowledgeUpgradeEvent());
  ctx.pipeline().removeIfExists(ctx);
}

}  // namespace netty
