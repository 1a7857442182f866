// The two sides' extension handlers, which differ only in who speaks first.
#include <algorithm>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_extension_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_extension_handler.h"
#include "netty_cpp/transport/channel.h"

namespace netty {
namespace {

// Refuses the reserved bits that no extension uses, which the frame decoder had to be told to let through.
class ReservedBitsGuard final : public ChannelInboundHandlerAdapter {
 public:
  explicit ReservedBitsGuard(int32_t used) : unused_(~used) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const auto* frame = msg.as<WebSocketFrame>();
    if (frame == nullptr || ((frame->rsv() & unused_) == 0 && !failed_))
      return void(ctx.fireChannelRead(std::move(msg)));
    if (!std::exchange(failed_, true)) refuse(ctx);
  }

 private:
  [[gnu::noinline]] static void refuse(ChannelHandlerContext& ctx) {
    const CorruptedWebSocketFrameException violation(WebSocketCloseStatus::kProtocolError,
                                                     "a reserved bit is set that no extension defines");
    internal::closeForViolation(ctx, violation.closeStatus(), violation.what());
    ctx.fireExceptionCaught(violation);
  }

  const int32_t unused_;
  bool failed_ = false;
};

// The extensions of one connection.
class Agreement {
 public:
  // Adds the extension of the first handshaker that takes `data`, and gives it. Null if none does, or if it is not
  // free.
  template <class Handshaker>
  auto add(const std::vector<Ref<Handshaker>>& handshakers, const WebSocketExtensionData& data) {
    decltype(handshakers.front()->handshakeExtension(data)) extension;
    // An extension without a reserved bit could otherwise be added as often as a peer names it.
    if (std::ranges::count(names_, data.name()) > 0) return extension;
    for (const Ref<Handshaker>& handshaker : handshakers) {
      if (!extension) extension = handshaker->handshakeExtension(data);
    }
    if (extension && (extension->rsv() & rsv_) != 0) extension.reset();
    if (extension) {
      rsv_ |= extension->rsv();
      names_.push_back(data.name());
      extensions_.emplace_back(extension);
    }
    return extension;
  }

  // The first extension is the first to change what is sent (RFC 6455, section 9.1), so it goes furthest from the
  // socket.
  void takePlaceOf(ChannelHandlerContext& ctx) const {
    ChannelPipeline& pipeline = ctx.pipeline();
    pipeline.addAfter(ctx, "", make<ReservedBitsGuard>(rsv_));
    for (const Ref<WebSocketExtension>& extension : extensions_) {
      pipeline.addAfter(ctx, "", extension->newExtensionDecoder());
      pipeline.addAfter(ctx, "", extension->newExtensionEncoder());
    }
    pipeline.remove(ctx);
  }

 private:
  std::vector<Ref<WebSocketExtension>> extensions_;
  std::vector<std::string> names_;
  int32_t rsv_ = 0;
};

template <class Handshakers>
Handshakers checkedHandshakers(Handshakers handshakers) {
  if (handshakers.empty() || std::ranges::any_of(handshakers, [](const auto& each) { return !each; })) {
    throw IllegalArgumentException("an extension handler needs at least one handshaker, and none may be null");
  }
  return handshakers;
}

bool switchesToWebSocket(const HttpResponse& response) {
  return response.status() == HttpResponseStatus::kSwitchingProtocols &&
         internal::isWebSocketUpgrade(response.headers());
}

void appendElement(std::string& list, const WebSocketExtensionData& data) {
  list.append(list.empty() ? "" : ", ").append(data.toString());
}

}  // namespace

WebSocketServerExtensionHandler::WebSocketServerExtensionHandler(Handshakers handshakers)
    : handshakers_(checkedHandshakers(std::move(handshakers))) {}

void WebSocketServerExtensionHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const auto* request = msg.as<HttpRequest>();
  if (request == nullptr) return void(ctx.fireChannelRead(std::move(msg)));
  if (internal::isWebSocketUpgrade(request->headers())) offers_.clear();
  onHttpRequestChannelRead(ctx, msg.take<HttpRequest>());
}

void WebSocketServerExtensionHandler::onHttpRequestChannelRead(ChannelHandlerContext& ctx, Ref<HttpRequest> request) {
  if (internal::isWebSocketUpgrade(request->headers())) {
    offers_ = internal::joinedValues(request->headers(), HttpHeaderNames::kSecWebsocketExtensions);
  }
  ctx.fireChannelRead(std::move(request));
}

void WebSocketServerExtensionHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (!msg.is<HttpResponse>()) return void(ctx.write(std::move(msg), promise));
  onHttpResponseWrite(ctx, msg.take<HttpResponse>(), promise);
}

void WebSocketServerExtensionHandler::onHttpResponseWrite(ChannelHandlerContext& ctx, Ref<HttpResponse> response,
                                                          const ChannelPromise& promise) {
  const bool switches = switchesToWebSocket(*response);
  Message msg = std::move(response);
  if (switches) {
    Agreement agreement;
    std::string answer;
    for (const WebSocketExtensionData& offer : WebSocketExtensionUtil::extractExtensions(offers_)) {
      if (const auto extension = agreement.add(handshakers_, offer)) appendElement(answer, extension->newReponseData());
    }
    if (!answer.empty()) internal::editableHead(msg).headers().add(HttpHeaderNames::kSecWebsocketExtensions, answer);
    agreement.takePlaceOf(ctx);
  }
  ctx.write(std::move(msg), promise);
}

WebSocketClientExtensionHandler::WebSocketClientExtensionHandler(Handshakers handshakers)
    : handshakers_(checkedHandshakers(std::move(handshakers))) {}

void WebSocketClientExtensionHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (auto* request = msg.as<HttpRequest>(); request != nullptr && internal::isWebSocketUpgrade(request->headers())) {
    std::string offers;
    for (const auto& handshaker : handshakers_) appendElement(offers, handshaker->newRequestData());
    internal::editableHead(msg).headers().add(HttpHeaderNames::kSecWebsocketExtensions, offers);
    ctx.channel().attr(internal::extensionOfferedKey()).set(true);
  }
  ctx.write(std::move(msg), promise);
}

void WebSocketClientExtensionHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (auto* response = msg.as<HttpResponse>(); response != nullptr && switchesToWebSocket(*response)) {
    const std::string answer = internal::joinedValues(response->headers(), HttpHeaderNames::kSecWebsocketExtensions);
    Agreement agreement;
    for (std::string_view rest = answer; !rest.empty();) {
      const std::string_view element = internal::http::takeQuotedElement(rest);
      const std::optional<WebSocketExtensionData> data = WebSocketExtensionData::tryParse(element);
      if (element.empty() || (data && agreement.add(handshakers_, *data))) continue;
      response->setDecoderResult(DecoderResult::failure(
          CodecException("the extensions " + internal::http::excerpt(answer) + " do not answer the offer")));
      agreement = {};
      break;
    }
    agreement.takePlaceOf(ctx);
  }
  ctx.fireChannelRead(std::move(msg));
}

}  // namespace netty
