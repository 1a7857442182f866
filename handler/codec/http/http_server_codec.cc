#include "netty_cpp/handler/codec/http/http_server_codec.h"

#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/http/internal/http_wire_text.h"
#include "netty_cpp/handler/codec/http/internal/idle_watch.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/in_place_write.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

// Holds input back while too many requests are unanswered.
class HttpServerCodec::Decoder final : public HttpRequestDecoder, private internal::IdleWatch {
 public:
  using HttpRequestDecoder::HttpRequestDecoder;

  [[gnu::always_inline]] internal::HttpMethodKind takeRequest(ChannelHandlerContext& ctx) {
    const internal::HttpMethodKind kind = unanswered_.poll();
    if (paused_) resumeLater(ctx);
    return kind;
  }

  bool awaitsOnlyOrdinaryAnswers() const { return unanswered_.hasOnlyOthers() && !awaitsContinue_; }

  // Takes note of a response, and says whether it has to be the connection's last. A client that has not been told to
  // continue may send its body or its next request, and nothing tells the two apart.
  bool isEndedBy(const HttpResponseStatus& status) {
    if (!awaitsContinue_ || unanswered_.size() != 1) return false;
    if (status.isInterim() && status != HttpResponseStatus::kContinue) return false;
    awaitsContinue_ = false;
    takesRequests_ = status.codeClass() == HttpStatusClass::kInformational || !isInBody();
    return !takesRequests_;
  }

  void handlerAdded(ChannelHandlerContext& ctx) override { startIdleWatch(ctx, idleTimeout); }

  void channelRegistered(ChannelHandlerContext& ctx) override {
    startIdleWatch(ctx, idleTimeout);
    HttpRequestDecoder::channelRegistered(ctx);
  }

  void channelUnregistered(ChannelHandlerContext& ctx) override {
    stopIdleWatch();
    HttpRequestDecoder::channelUnregistered(ctx);
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override {
    // During a pause the base class would ask for more input, because the read has given it no message.
    paused_ ? void(ctx.fireChannelReadComplete()) : HttpRequestDecoder::channelReadComplete(ctx);
  }

  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    if (paused_) resumeLater(ctx);
    ctx.fireChannelWritabilityChanged();
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (paused_ && event.is<ChannelInputShutdownEvent>()) {
      shutdownHeld_ = true;
    } else if (shutdownHeld_ && event.is<ChannelInputShutdownReadComplete>()) {
      lastReadHeld_ = true;
    } else {
      HttpRequestDecoder::userEventTriggered(ctx, std::move(event));
    }
  }

  int32_t maxUnanswered = kDefaultMaxPipelinedRequests;
  Duration idleTimeout = internal::kDefaultIdleTimeout;
  const Encoder* encoder = nullptr;  // The codec owns both halves.

 private:
  bool owesResponse() const;
  bool isIdle(ChannelHandlerContext& ctx) override;
  // A small request can have a large response, so the requests of one read could queue any amount.
  static bool isBackedUp(Channel& channel) { return !channel.isWritable() && !channel.unsafe().isOutputClosed(); }
  bool isFull() const { return unanswered_.size() >= (upgradeWaits_ ? 1 : maxUnanswered); }

  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    if (!takesRequests_ && !isInBody()) return void(in.skipBytes(in.readableBytes()));
    awaitsContinue_ = false;
    if (paused_ || (isBetweenMessages() && (isFull() || isBackedUp(ctx.channel())))) return pause(ctx);
    HttpRequestDecoder::decode(ctx, in, out);
  }

  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    if (takesRequests_) HttpRequestDecoder::decodeLast(ctx, in, out);
  }

  bool handleHeadTimeout(ChannelHandlerContext& ctx) override {
    if (owesResponse()) return false;
    if (!std::exchange(takesRequests_, false)) return true;
    // The encoder shares this context, so the answer does not pass the encoder and is written as bytes.
    constexpr std::string_view kAnswer =
        "HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";
    ctx.writeAndFlush(Unpooled::copiedBuffer(kAnswer)).addListener(kCloseGracefully);
    return true;
  }

  void onIdle(ChannelHandlerContext& ctx) override {
    takesRequests_ = false;  // A request that crosses the close could not be answered, so no handler may act on it.
    closeGracefully(ctx.channel());
  }

  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override {
    latest_ = internal::HttpMethodQueue::kindOf(line);
    return HttpRequestDecoder::createMessage(line, error);
  }

  Body bodyOf(const HttpMessage& message) override {
    upgradeWaits_ = owesResponse() && message.headers().contains(HttpHeaderNames::kUpgrade);
    awaitsContinue_ = HttpUtil::is100ContinueExpected(message);
    unanswered_.add(latest_);
    noteActivity();
    return HttpRequestDecoder::bodyOf(message);
  }

  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override {
    Ref<FullHttpMessage> message = HttpRequestDecoder::createInvalidMessage(partial);
    unanswered_.add(*message);
    return message;
  }

  void handlerRemoved0(ChannelHandlerContext& ctx) override {
    HttpRequestDecoder::handlerRemoved0(ctx);
    stopIdleWatch();
    pause_.release();
    if (std::exchange(paused_, false) && ctx.channel().isActive()) releaseHeld(ctx);
  }

  [[gnu::noinline]] void pause(ChannelHandlerContext& ctx) {
    paused_ = true;
    if (!pause_) pause_ = ctx.pauseReading();
  }

  // Decoding resumes in a task, so that a handler gets no request from inside its own write().
  [[gnu::noinline]] void resumeLater(ChannelHandlerContext& ctx) {
    if (std::exchange(resumeQueued_, true)) return;
    ctx.executor().executeCleanup(ctx.pin([this, &ctx] { resume(ctx); }));
  }

  void resume(ChannelHandlerContext& ctx) {
    resumeQueued_ = false;
    // The requests that are held would only add responses to a channel that has too many queued.
    if (!paused_ || isFull() || !ctx.channel().isWritable()) return;
    paused_ = false;
    try {
      channelRead(ctx, Unpooled::emptyBuffer());
      channelReadComplete(ctx);
      if (!paused_) releaseHeld(ctx);
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());
    }
    if (!paused_) pause_.release();
  }

  void releaseHeld(ChannelHandlerContext& ctx) {
    if (std::exchange(shutdownHeld_, false)) userEventTriggered(ctx, ChannelInputShutdownEvent());
    if (std::exchange(lastReadHeld_, false)) userEventTriggered(ctx, ChannelInputShutdownReadComplete());
  }

  internal::HttpMethodQueue unanswered_;
  internal::HttpMethodKind latest_ = internal::HttpMethodKind::kOther;
  // The pause outlasts paused_ while the held requests are decoded, since those requests may fill the queue again.
  ReadPause pause_;
  bool paused_ = false;
  bool upgradeWaits_ = false;
  bool awaitsContinue_ = false;  // The latest request asks for a 100, and no byte has come since its head.
  bool takesRequests_ = true;
  bool resumeQueued_ = false;
  // These say which events of the end of the input must be fired when the pause ends.
  bool shutdownHeld_ = false;
  bool lastReadHeld_ = false;
};

class HttpServerCodec::Encoder final : public HttpResponseEncoder {
 public:
  explicit Encoder(Decoder& decoder) : decoder_(decoder) { decoder.encoder = this; }

  using HttpResponseEncoder::hasSwitchedProtocol;
  using HttpResponseEncoder::isInMessage;

  // Nearly every response is whole and short, and touches none of the rules for HEAD, CONNECT, chunks or statuses
  // without a body. This writes such a response in one step, with the bytes that write() would give. It returns false,
  // and has done nothing, for any other response.
  bool writeIfOrdinary(ChannelHandlerContext& ctx, const FullHttpResponse& response, const ChannelPromise& promise) {
    using namespace internal::http;
    const HttpResponseStatus& status = response.status();
    const HttpHeaders& headers = response.headers();
    if (internal::hasPartsInFlight(ctx) || isInMessage() || hasSwitchedProtocol() ||
        !decoder_.awaitsOnlyOrdinaryAnswers() || status.isContentAlwaysEmpty() || status.code() == 205 ||
        headers.contains(HttpHeaderNames::kTransferEncoding) || !response.trailingHeaders().isEmpty() ||
        !response.content().isValid()) {
      return false;
    }
    const std::string_view fields = headers.wireText(), body = response.content().readableView();
    if (!internal::HttpBodyMeter(headers, internal::HttpBodyRule::kDeclaredOrUntilClose)
             .admits(std::ssize(body), true)) {
      return false;
    }
    const size_t size = sizeOfStatusLine(status) + fields.size() + 2 * kCrlf.size() + body.size();
    if (size > internal::kMaxMergedWrite) return false;
    const HttpVersion version = response.protocolVersion();
    try {
      decoder_.takeRequest(ctx);
      internal::InPlaceWrite::write(ctx, static_cast<int32_t>(size), promise, [&](std::byte* room) {
        putAfterFirstLine(putStatusLine(reinterpret_cast<char*>(room), version, status), fields, body);
      });
    } catch (...) {
      internal::currentAs<EncoderException>().rethrow();
    }
    return true;
  }

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (const auto* response = msg.as<HttpResponse>(); response != nullptr && decoder_.isEndedBy(response->status())) {
      inLastResponse_ = true;
      HttpUtil::setKeepAlive(internal::editableHead(msg), false);
    }
    if (!inLastResponse_ || !msg.is<LastHttpContent>()) return HttpResponseEncoder::write(ctx, std::move(msg), promise);
    const ChannelPromise watched = promise.unvoid();
    HttpResponseEncoder::write(ctx, std::move(msg), watched);
    internal::addTidyingListener(ChannelFuture(watched), kCloseGracefully);
  }

 private:
  internal::HttpMethodKind takeRequest(ChannelHandlerContext& ctx) override { return decoder_.takeRequest(ctx); }

  Decoder& decoder_;  // The codec owns both halves.
  bool inLastResponse_ = false;
};

bool HttpServerCodec::Decoder::owesResponse() const { return unanswered_.size() > 0 || encoder->isInMessage(); }

// A channel that does not read may have a request waiting in the kernel.
bool HttpServerCodec::Decoder::isIdle(ChannelHandlerContext& ctx) {
  return !isInHead() && !isInBody() && !owesResponse() && !encoder->hasSwitchedProtocol() && isReading(ctx.channel());
}

HttpServerCodec::HttpServerCodec(const HttpDecoderConfig& config) {
  const auto decoder = make<Decoder>(config);
  init(decoder, make<Encoder>(*decoder));
}

[[gnu::flatten]] void HttpServerCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const auto* response = outbound_.added ? msg.as<FullHttpResponse>() : nullptr;
  if (response != nullptr && static_cast<Encoder&>(outboundHandler()).writeIfOrdinary(ctx, *response, promise)) return;
  outbound_.target().write(ctx, std::move(msg), promise);
}

HttpServerCodec::Decoder& HttpServerCodec::decoder() const { return static_cast<Decoder&>(inboundHandler()); }

void HttpServerCodec::setMaxPipelinedRequests(int32_t count) {
  decoder().maxUnanswered = internal::checkAtLeast(1, count, "maxPipelinedRequests");
}

int32_t HttpServerCodec::maxPipelinedRequests() const { return decoder().maxUnanswered; }

void HttpServerCodec::setIdleTimeout(Duration timeout) {
  if (timeout < Duration()) throw IllegalArgumentException("idleTimeout must not be negative");
  decoder().idleTimeout = timeout;
}

Duration HttpServerCodec::idleTimeout() const { return decoder().idleTimeout; }

}  // namespace netty
