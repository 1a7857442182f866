#include "netty_cpp/handler/reverse_proxy/internal/proxy_exchange.h"

#include <utility>

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::internal {
namespace {

using Connection = UpstreamCall::Connection;
using Status = HttpResponseStatus;

ClientOrigin originOf(Channel& channel, const SocketAddress& given) {
  const bool isHttp2 = channel.is<Http2StreamChannel>();
  const Ref<Channel> connection = isHttp2 ? channel.parent() : Ref(channel);
  const std::optional<InetSocketAddress> peer = (given ? given : channel.remoteAddress()).as<InetSocketAddress>();
  const std::optional<InetAddress> ip = peer ? peer->getAddress() : std::nullopt;
  return {ip ? ip->getHostAddress() : "", static_cast<bool>(connection->pipeline().context<SslHandler>()), isHttp2};
}

}  // namespace

ProxyExchange::ProxyExchange(ChannelHandlerContext& ctx, HttpUpstreams& upstreams, const HttpReverseProxyConfig& config,
                             std::function<void()> onIdle)
    : ctx_(ctx),
      config_(config),
      upstreamTimeout_(upstreams.timeout()),
      onIdle_(std::move(onIdle)),
      origin_(originOf(ctx.channel(), config.clientAddress)),
      call_(upstreams, ctx.executor(), request_, *this) {}

// The request.

bool ProxyExchange::clientRead(Message& msg) {
  if (phase_ == Phase::kTunnel && msg.is<ByteBuf>()) {
    call_.sendBytes(std::move(msg));
    callAdvanced();
    return true;
  }
  if (auto* request = msg.as<HttpRequest>(); request != nullptr && phase_ == Phase::kIdle) begin(*request);
  if (auto* content = msg.as<HttpContent>(); content != nullptr && !requestEnded_ && !takesRequest()) {
    requestContent(*content);
  }
  return msg.is<HttpObject>() || phase_ == Phase::kClosing;
}

void ProxyExchange::begin(HttpRequest& request) {
  request_ = ForwardedRequest(request, origin_);
  requestEnded_ = !request_.hasBody;
  phase_ = Phase::kAwaitingHead;
  if (request_.refusal != nullptr) return answer(*request_.refusal, true);
  if (request_.asksForWebSocket) {
    // Whatever follows the request may not be HTTP, so the codec must hold it until there is an answer.
    if (const Ref<HttpServerCodec> codec = ctx_.pipeline().get<HttpServerCodec>()) codec->setMaxPipelinedRequests(1);
  }
  call_.start();
}

void ProxyExchange::requestContent(HttpContent& content) {
  if (content.decoderResult().isFailure()) {
    return phase_ == Phase::kAwaitingHead ? answer(Status::kBadRequest, true) : cutShort(true);
  }
  request_.awaitsContinue = false;
  requestEnded_ = content.is<LastHttpContent>();
  call_.sendContent(content);
  if (phase_ == Phase::kAnswered && requestEnded_) return becomeIdle();
  callAdvanced();
}

void ProxyExchange::clientInputEnded() {
  inputEnded_ = true;
  if (phase_ == Phase::kIdle) return closeAfterWrites();
  if (phase_ == Phase::kTunnel) return call_.endOutput();
  if (phase_ == Phase::kClosing || requestEnded_) return;
  phase_ == Phase::kAwaitingHead ? answer(Status::kBadRequest, true) : cutShort(true);
}

void ProxyExchange::callAdvanced() {
  noteProgress();
  const bool sendsMore = phase_ == Phase::kTunnel || (!requestEnded_ && !takesRequest());
  if (!sendsMore || call_.takesMore()) return pause_.release();
  if (!pause_) pause_ = ctx_.pauseReading();
}

// The response.

void ProxyExchange::responseRead(Message&& msg) {
  if (msg.is<HttpResponse>()) {
    responseHead(std::move(msg));
  } else if (msg.is<LastHttpContent>()) {
    responseEnd(std::move(msg));
  } else {
    writeHeldHead();
    if (phase_ != Phase::kClosing) ctx_.write(std::move(msg), ctx_.voidPromise());
  }
  if (!ctx_.channel().isWritable()) call_.setReading(false);
}

void ProxyExchange::responseHead(Message&& msg) {
  auto& response = *msg.as<HttpResponse>();
  const Status& status = response.status();
  if (phase_ != Phase::kAwaitingHead) return cutShort(true);
  request_.awaitsContinue &= status.isInterim() && status != Status::kContinue;
  request_.lacksContinue &= status != Status::kContinue;
  phase_ = status.isInterim() ? Phase::kInInterim : Phase::kInResponse;
  if (status.isInterim() && request_.isHttp10) return;
  switches_ = status == Status::kSwitchingProtocols;
  upstreamKeepsAlive_ = HttpUtil::isKeepAlive(response);
  upstreamWantsBody_ = status.codeClass() == HttpStatusClass::kSuccess;
  responseHopByHop_ = HopByHop(response.headers());
  endsWithClose_ = rewriteResponse(response, responseHopByHop_, request_);
  // Until the body is whole, any close is a reset, even the one that the kernel makes if this process dies.
  if (endsWithClose_ && ctx_.channel().isOpen()) ctx_.channel().setOption(ChannelOption::kSoLinger, 0);
  heldHead_ = msg.take<HttpResponse>();
  if (!HttpUtil::isContentLengthSet(*heldHead_) || phase_ == Phase::kInInterim || switches_) writeHeldHead();
}

void ProxyExchange::writeHeldHead() {
  if (heldHead_) ctx_.write(std::move(heldHead_), ctx_.voidPromise());
}

void ProxyExchange::responseEnd(Message&& msg) {
  if (phase_ == Phase::kInInterim) {
    phase_ = Phase::kAwaitingHead;
    if (!request_.isHttp10) ctx_.write(std::move(msg), ctx_.voidPromise());
    return;
  }
  HttpHeaders& trailers = msg.as<LastHttpContent>()->trailingHeaders();
  if (!trailers.isEmpty()) trailers = responseHopByHop_.cleanTrailers(trailers);
  if (const Ref<HttpResponse> head = std::move(heldHead_)) {
    auto whole = make<DefaultFullHttpResponse>(head->protocolVersion(), head->status(),
                                               std::move(msg.as<LastHttpContent>()->content()));
    whole->headers() = std::move(head->headers());
    msg = std::move(whole);
  }
  if (std::exchange(endsWithClose_, false)) {
    ctx_.writeAndFlush(std::move(msg), ctx_.newPromise().addListener([](const ChannelFuture& sent) {
      if (sent.isSuccess() && sent.channel().isOpen()) sent.channel().setOption(ChannelOption::kSoLinger, -1);
    }));
    return closeAfterWrites();
  }
  phase_ = switches_ ? Phase::kTunnel : Phase::kAnswered;
  ctx_.writeAndFlush(std::move(msg), ctx_.voidPromise());
  noteProgress();
  if (phase_ == Phase::kTunnel) return openTunnel();
  if (phase_ != Phase::kAnswered) return;
  if (requestEnded_) return becomeIdle();
  // An upstream that has accepted the request may read on. One that has refused it wants no more.
  if (!upstreamWantsBody_ || !upstreamKeepsAlive_) closeAfterWrites();
}

// The codec hands on the bytes that it has held.
void ProxyExchange::openTunnel() {
  ctx_.pipeline().removeIfExists<HttpServerKeepAliveHandler>();
  ctx_.pipeline().removeIfExists<HttpServerCodec>();
  inputEnded_ ? call_.endOutput() : call_.flush();
}

void ProxyExchange::responseReadComplete() {
  writeHeldHead();
  ctx_.flush();
  // Interim answers that are dropped would otherwise hold the connections for ever, even once the client has gone.
  if (!request_.isHttp10 || phase_ != Phase::kAwaitingHead) noteProgress();
}

void ProxyExchange::clientWritabilityChanged() {
  call_.setReading(ctx_.channel().isWritable());
  noteProgress();
}

void ProxyExchange::becomeIdle() {
  phase_ = Phase::kIdle;
  // An upstream that has not asked for the body may take it for a request, whose answer another client would get.
  call_.finish(upstreamKeepsAlive_ && !request_.lacksContinue ? Connection::kReuse : Connection::kClose);
  request_ = {};
  pause_.release();
  inputEnded_ ? closeAfterWrites() : onIdle_();
}

// Failures.

void ProxyExchange::callFailed(const Throwable& cause) {
  writeHeldHead();
  if (phase_ == Phase::kTunnel || phase_ == Phase::kAnswered) return closeAfterWrites();
  if (phase_ != Phase::kAwaitingHead) return cutShort(true);
  const bool timedOut = cause.is<TimeoutException>() || cause.is<ConnectTimeoutException>();
  answer(timedOut ? Status::kGatewayTimeout : Status::kBadGateway, !requestEnded_);
}

// The text says nothing of the cause, which would tell a stranger of the network behind the proxy.
void ProxyExchange::answer(const Status& status, bool closes) {
  call_.finish(Connection::kClose);
  auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status);
  response->content().writeBytes(status.toString() + '\n');
  response->headers()
      .add(HttpHeaderNames::kContentType, HttpHeaderValues::kTextPlain)
      .addInt(HttpHeaderNames::kContentLength, response->content().readableBytes());
  closes |= request_.isHttp10;
  if (closes) HttpUtil::setKeepAlive(*response, false);
  phase_ = Phase::kAnswered;
  ctx_.writeAndFlush(std::move(response), ctx_.voidPromise());
  noteProgress();
  if (phase_ == Phase::kAnswered) closes ? closeAfterWrites() : becomeIdle();
}

void ProxyExchange::closeAfterWrites() {
  call_.finish(Connection::kClose);
  phase_ = Phase::kClosing;
  pause_.release();
  ctx_.writeAndFlush(Unpooled::emptyBuffer()).addListener(kCloseGracefully);
  noteProgress();
}

// Over HTTP/1.1 a missing chunk, or too few bytes, tell the client by themselves. Otherwise only a reset can, and TLS
// must not send its close_notify.
void ProxyExchange::cutShort(bool sendsTheRest) {
  Channel& channel = ctx_.channel();
  const bool isStream = origin_.isHttp2;
  if (sendsTheRest && !endsWithClose_ && (!isStream || phase_ == Phase::kAnswered)) return closeAfterWrites();
  phase_ = Phase::kClosing;
  call_.finish(Connection::kClose);
  pause_.release();
  if (!channel.isOpen()) return;
  if (isStream) {
    ctx_.writeAndFlush(make<Http2ResetFrame>(Http2Error::kInternalError));
  } else {
    channel.setOption(ChannelOption::kSoLinger, 0);
  }
  channel.unsafe().closeForcibly(channel.voidPromise());
}

void ProxyExchange::abandon() {
  const Phase phase = std::exchange(phase_, Phase::kClosing);
  // What a client has sent through a tunnel before it closed is still delivered.
  call_.finish(phase == Phase::kTunnel ? Connection::kCloseAfterFlush : Connection::kClose);
  pause_.release();
  if (endsWithClose_) return cutShort(false);
  if (phase != Phase::kIdle && phase != Phase::kClosing) ctx_.close();
}

// Time.

void ProxyExchange::noteProgress() {
  lastProgress_ = ctx_.executor().now();
  backlog_.reset();
}

ProxyExchange::Awaited ProxyExchange::awaited() const {
  if (takesRequest()) return unsentBytes() > 0 ? Awaited::kClient : Awaited::kNobody;
  if (!ctx_.channel().isWritable()) return Awaited::kClient;
  if (!call_.isConnected() || !call_.takesMore()) return Awaited::kUpstream;
  if (phase_ == Phase::kTunnel) return Awaited::kEither;
  return requestEnded_ || request_.awaitsContinue ? Awaited::kUpstream : Awaited::kClient;
}

Backlog ProxyExchange::backlogOf(Awaited who) const {
  if (who == Awaited::kUpstream) return call_.backlog();
  // The other streams of a connection must not excuse a client that is late with this one's request.
  return who == Awaited::kClient && unsentBytes() > 0 ? Backlog::of(ctx_.channel()) : Backlog();
}

std::optional<Duration> ProxyExchange::checkTime() {
  const Awaited who = awaited();
  if (who == Awaited::kNobody) return std::nullopt;
  // With no earlier sample to compare it with, a backlog may have been moving until now.
  const Backlog backlog = backlogOf(who);
  if (backlog_ ? backlog.hasMovedSince(*backlog_) : !backlog.isEmpty()) {
    noteProgress();
    backlog_ = backlog;
  }
  const Duration limit = who == Awaited::kClient     ? config_.clientTimeout
                         : who == Awaited::kUpstream ? upstreamTimeout_
                                                     : config_.tunnelTimeout;
  if (const auto waited = ctx_.executor().now() - lastProgress_; waited < limit) return limit - waited;
  if (who == Awaited::kUpstream) {
    call_.timeOut();
  } else if (who == Awaited::kEither) {
    closeAfterWrites();
  } else if (phase_ == Phase::kAwaitingHead && ctx_.channel().isWritable()) {
    answer(Status::kRequestTimeout, true);
  } else {
    cutShort(false);
  }
  return Duration::max();
}

}  // namespace netty::internal
