#include "netty_cpp/handler/codec/http/cors/cors_handler.h"

#include <algorithm>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/http/internal/http_origin.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"
#include "netty_cpp/transport/channel.h"

namespace netty {
namespace {

using Names = HttpHeaderNames;

bool isPreflight(const HttpRequest& request) {
  return request.method() == HttpMethod::kOptions && request.headers().contains(Names::kAccessControlRequestMethod);
}

template <class T>
void setList(HttpHeaders& headers, std::string_view name, const std::vector<T>& elements) {
  std::string list;
  for (const T& element : elements) list += fmt::format("{}{}", list.empty() ? "" : ",", element);
  if (!list.empty()) headers.set(name, list);
}

void grantPreflight(HttpHeaders& headers, const HttpRequest& request, const CorsConfig& config) {
  setList(headers, Names::kAccessControlAllowMethods, config.allowedRequestMethods());
  setList(headers, Names::kAccessControlAllowHeaders, config.allowedRequestHeaders());
  headers.setInt(Names::kAccessControlMaxAge, config.maxAge()).add(config.preflightResponseHeaders());
  if (request.headers().contains(Names::kAccessControlRequestPrivateNetwork)) {
    headers.set(Names::kAccessControlAllowPrivateNetwork, config.isPrivateNetworkAllowed() ? "true" : "false");
  }
}

}  // namespace

CorsHandler::CorsHandler(std::vector<CorsConfig> configList, bool isShortCircuit)
    : configs_(std::move(configList)), isShortCircuit_(isShortCircuit) {
  if (configs_.empty()) throw IllegalArgumentException("a CorsHandler needs at least one CorsConfig");
}

CorsHandler::Caller CorsHandler::callerOf(const HttpRequest& request) const {
  std::optional<AsciiString> origin = request.headers().get(Names::kOrigin);
  if (!origin) return {};
  const auto found = std::ranges::find_if(configs_, [&](const CorsConfig& config) {
    return config.isAnyOriginSupported() || (*origin == internal::http::kNullOrigin && config.isNullOriginAllowed()) ||
           std::ranges::count(config.origins(), origin->view()) > 0;
  });
  return {std::move(origin), found != configs_.end() ? &*found : nullptr};
}

// A malformed request is left to later handlers, which know how to refuse it.
bool CorsHandler::answers(const HttpRequest& request, const Caller& caller) const {
  return caller.origin && request.decoderResult().isSuccess() &&
         (isPreflight(request) || (isShortCircuit_ && caller.config == nullptr));
}

bool CorsHandler::answersItself(const Message& msg) const {
  const auto* request = msg.as<HttpRequest>();
  return request != nullptr && answers(*request, callerOf(*request));
}

void CorsHandler::readInTurn(ChannelHandlerContext& ctx, Message&& msg) {
  const auto* part = msg.as<HttpObject>();
  if (part != nullptr && closing_) return;
  if (const auto* request = msg.as<HttpRequest>()) {
    Caller caller = callerOf(*request);
    dropping_ = answers(*request, caller);
    if (dropping_) {
      answer(ctx, *request, caller);
    } else {
      unanswered_.push_back(std::move(caller));
      notePassedOn();
    }
  }
  if (part == nullptr || !dropping_) return void(ctx.fireChannelRead(std::move(msg)));
  dropping_ = !internal::dropRefusedContent(ctx, *part);
  // Later handlers have had nothing, so they will not ask for more.
  if (!closing_ && !ctx.channel().config().isAutoRead()) ctx.read();
}

void CorsHandler::answer(ChannelHandlerContext& ctx, const HttpRequest& request, const Caller& caller) {
  Ref<FullHttpResponse> response =
      internal::emptyResponse(isPreflight(request) ? HttpResponseStatus::kOk : HttpResponseStatus::kForbidden);
  response->setProtocolVersion(request.protocolVersion());
  if (grantOrigin(response->headers(), caller)) grantPreflight(response->headers(), request, *caller.config);
  HttpUtil::setContentLength(*response, 0);
  // A refused body may be long, or may be waiting for a 100 that does not come.
  closing_ = !HttpUtil::isKeepAlive(request) || (!request.is<LastHttpContent>() && internal::declaresBody(request));
  HttpUtil::setKeepAlive(*response, !closing_);
  internal::sendRefusal(ctx, std::move(response), closing_);
}

bool CorsHandler::grantOrigin(HttpHeaders& headers, const Caller& caller) const {
  const CorsConfig* config = caller.config;
  const bool isGranted = config != nullptr && config->isCorsSupportEnabled();
  const bool isWildcard = isGranted && config->isAnyOriginSupported() && !config->isCredentialsAllowed() &&
                          !(config->isNullOriginAllowed() && caller.origin == internal::http::kNullOrigin);
  if (isGranted) {
    headers.set(Names::kAccessControlAllowOrigin, isWildcard ? "*" : caller.origin->view());
    if (config->isCredentialsAllowed()) headers.set(Names::kAccessControlAllowCredentials, "true");
  }
  // Without Vary, a cache would give this response to an origin that is owed another. That holds for a response that
  // grants nothing too.
  if (!(isWildcard && configs_.size() == 1) && std::ranges::any_of(configs_, &CorsConfig::isCorsSupportEnabled) &&
      !headers.containsValue(Names::kVary, Names::kOrigin, true)) {
    headers.add(Names::kVary, Names::kOrigin);
  }
  return isGranted;
}

void CorsHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (const auto* response = msg.as<HttpResponse>();
      response && !response->status().isInterim() && !unanswered_.empty()) {
    const Caller caller = std::move(unanswered_.front());
    unanswered_.pop_front();
    HttpHeaders& headers = internal::editableHead(msg).headers();
    if (grantOrigin(headers, caller))
      setList(headers, Names::kAccessControlExposeHeaders, caller.config->exposedHeaders());
  }
  AnswersInTurn::write(ctx, std::move(msg), promise);
}

}  // namespace netty
