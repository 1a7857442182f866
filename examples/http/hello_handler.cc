#include "netty_cpp/examples/http/hello_handler.h"

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"

namespace example {

using namespace netty;

namespace {

Ref<HttpResponse> textResponse(ChannelHandlerContext& ctx, const HttpResponseStatus& status, std::string_view text) {
  const auto length = static_cast<int32_t>(text.size());
  auto response =
      make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, ctx.alloc().buffer(length).writeBytes(text));
  response->headers()
      .add(HttpHeaderNames::kContentType, HttpHeaderValues::kTextPlain)
      .addInt(HttpHeaderNames::kContentLength, length);
  return response;
}

Ref<HttpResponse> wrongMethod(ChannelHandlerContext& ctx, std::string_view allowed) {
  Ref<HttpResponse> response = textResponse(ctx, HttpResponseStatus::kMethodNotAllowed, "Method not allowed\n");
  response->headers().add(HttpHeaderNames::kAllow, allowed);
  return response;
}

Ref<HttpResponse> echoHead(const HttpRequest& request) {
  auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
  // Never the request's own type, or a form could make a browser show its input as this site's page.
  head->headers().add(HttpHeaderNames::kContentType, HttpHeaderValues::kApplicationOctetStream);
  if (HttpUtil::isTransferEncodingChunked(request)) {
    HttpUtil::setTransferEncodingChunked(*head, true);
  } else {
    HttpUtil::setContentLength(*head, HttpUtil::getContentLength(request, 0));
  }
  return head;
}

const HttpResponseStatus& statusForMalformed(const HttpObject& msg) {
  const Throwable& cause = msg.decoderResult().cause();
  if (cause.is<TooLongHttpHeaderException>()) return HttpResponseStatus::kRequestHeaderFieldsTooLarge;
  // The line that opens a chunk can be too long as well.
  const bool isLongUri = cause.is<TooLongHttpLineException>() && msg.is<HttpRequest>();
  return isLongUri ? HttpResponseStatus::kRequestUriTooLong : HttpResponseStatus::kBadRequest;
}

// A server must also take "http://host/path".
std::string_view pathOf(std::string_view uri) {
  if (const std::optional<AbsoluteUri> absolute = AbsoluteUri::tryParse(uri)) uri = absolute->pathAndQuery;
  return uri.substr(0, uri.find('?'));
}

}  // namespace

void HelloHandler::channelRead0(ChannelHandlerContext& ctx, HttpObject& msg) {
  if (state_ == State::kClosing) return;
  if (msg.decoderResult().isFailure()) return refuse(ctx, msg.decoderResult().cause().what(), statusForMalformed(msg));
  if (const auto* request = msg.as<HttpRequest>()) begin(ctx, *request);
  if (auto* content = msg.as<HttpContent>()) consume(ctx, *content);
}

void HelloHandler::begin(ChannelHandlerContext& ctx, const HttpRequest& request) {
  const bool isOld = request.protocolVersion() == HttpVersion::kHttp10;
  if (!isOld && !request.headers().contains(HttpHeaderNames::kHost)) return refuse(ctx, "there is no Host");
  const std::string_view path = pathOf(request.uri());
  const HttpMethod& method = request.method();
  state_ = State::kAnswerAtEnd;
  const bool reads = method == HttpMethod::kGet || method == HttpMethod::kHead;
  if (path == "/plaintext") {
    response_ = reads ? textResponse(ctx, HttpResponseStatus::kOk, "Hello, World!") : wrongMethod(ctx, "GET, HEAD");
  } else if (path == "/metrics" && metrics_ != nullptr) {
    response_ = reads ? textResponse(ctx, HttpResponseStatus::kOk, metrics_->render()) : wrongMethod(ctx, "GET, HEAD");
    if (reads) response_->headers().set(HttpHeaderNames::kContentType, PrometheusExporter::kContentType);
  } else if (path != "/echo") {
    response_ = textResponse(ctx, HttpResponseStatus::kNotFound, "Not found\n");
  } else if (method != HttpMethod::kPost) {
    response_ = wrongMethod(ctx, "POST");
  } else {
    response_ = echoHead(request);
    state_ = State::kEchoHeld;
  }
  if (isOld && HttpUtil::isKeepAlive(request))
    response_->headers().add(HttpHeaderNames::kConnection, HttpHeaderValues::kKeepAlive);
}

void HelloHandler::consume(ChannelHandlerContext& ctx, HttpContent& content) {
  if (state_ == State::kEchoing) ctx.write(content, ctx.voidPromise());
  if (state_ == State::kEchoHeld) held_.emplace_back(content);
  if (state_ == State::kClosing || !content.is<LastHttpContent>()) return;
  if (state_ == State::kEchoHeld) startEcho(ctx);
  if (state_ == State::kAnswerAtEnd) ctx.write(std::move(response_), ctx.voidPromise());
  state_ = State::kIdle;
}

void HelloHandler::startEcho(ChannelHandlerContext& ctx) {
  state_ = State::kEchoing;
  ctx.write(std::move(response_), ctx.voidPromise());
  for (Ref<HttpContent>& content : std::exchange(held_, {})) ctx.write(std::move(content), ctx.voidPromise());
}

// One system call for all the responses of a read.
void HelloHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  if (state_ == State::kEchoHeld && !held_.empty()) startEcho(ctx);
  ctx.flush();
}

void HelloHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  ctx.channel().config().setAutoRead(ctx.channel().isWritable());
}

void HelloHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (!event.is<ChannelInputShutdownEvent>() || state_ == State::kClosing) return;
  state_ == State::kIdle ? closeAfterReplies(ctx) : refuse(ctx, "the body was cut short");
}

void HelloHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  // Clients come and go as they please, and that is not worth a line each.
  if (!cause.isOrIsCausedBy<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
  ctx.close();
}

void HelloHandler::refuse(ChannelHandlerContext& ctx, std::string_view reason, const HttpResponseStatus& status) {
  // Once an echo has begun, only its missing end can tell the client.
  if (state_ != State::kEchoing) {
    Ref<HttpResponse> response = textResponse(ctx, status, fmt::format("Bad request: {}\n", reason));
    HttpUtil::setKeepAlive(*response, false);
    ctx.write(std::move(response), ctx.voidPromise());
  }
  closeAfterReplies(ctx);
}

void HelloHandler::closeAfterReplies(ChannelHandlerContext& ctx) {
  state_ = State::kClosing;
  ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(kCloseGracefully);
}

void serveHttp1(ChannelPipeline& pipeline, const PrometheusExporter* metrics) {
  pipeline.addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(), make<HttpServerExpectContinueHandler>(),
                   make<HelloHandler>(metrics));
}

}  // namespace example
