#include "netty_cpp/handler/codec/http/http_server_codec.h"

#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

// Holds input back while too many requests are unanswered.
class HttpServerCodec::Decoder final : public HttpRequestDecoder {
 public:
  using HttpRequestDecoder::HttpRequestDecoder;

  internal::HttpMethodKind takeRequest(ChannelHandlerContext& ctx) {
    const internal::HttpMethodKind kind = unanswered_.poll();
    if (paused_) resumeLater(ctx);
    return kind;
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override {
    // The base class would ask for more input, having had no message from this.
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
  const Encoder* encoder = nullptr;  // The codec owns both.

 private:
  bool owesResponse() const;
  // A small request can have a large response, so the requests of one read could queue any amount.
  static bool isBackedUp(Channel& channel) { return !channel.isWritable() && !channel.unsafe().isOutputClosed(); }
  bool isFull() const { return unanswered_.size() >= (upgradeWaits_ ? 1 : maxUnanswered); }

  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    if (gaveUp_) return void(in.skipBytes(in.readableBytes()));
    if (paused_ || (isBetweenMessages() && (isFull() || isBackedUp(ctx.channel())))) return pause(ctx);
    HttpRequestDecoder::decode(ctx, in, out);
  }

  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    if (!gaveUp_) HttpRequestDecoder::decodeLast(ctx, in, out);
  }

  bool handleHeadTimeout(ChannelHandlerContext& ctx) override {
    if (owesResponse()) return false;
    if (std::exchange(gaveUp_, true)) return true;
    // The encoder shares this context, so the answer does not pass it.
    constexpr std::string_view kAnswer =
        "HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";
    ctx.writeAndFlush(Unpooled::copiedBuffer(kAnswer)).addListener(kCloseGracefully);
    return true;
  }

  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override {
    latest_ = internal::HttpMethodQueue::kindOf(line);
    return HttpRequestDecoder::createMessage(line, error);
  }

  Body bodyOf(const HttpMessage& message) override {
    upgradeWaits_ = owesResponse() && message.headers().contains(HttpHeaderNames::kUpgrade);
    unanswered_.add(latest_);
    return HttpRequestDecoder::bodyOf(message);
  }

  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override {
    Ref<FullHttpMessage> message = HttpRequestDecoder::createInvalidMessage(partial);
    unanswered_.add(*message);
    return message;
  }

  void handlerRemoved0(ChannelHandlerContext& ctx) override {
    HttpRequestDecoder::handlerRemoved0(ctx);
    pause_.release();
    if (std::exchange(paused_, false) && ctx.channel().isActive()) releaseHeld(ctx);
  }

  [[gnu::noinline]] void pause(ChannelHandlerContext& ctx) {
    paused_ = true;
    if (!pause_) pause_ = ctx.pauseReading();
  }

  // In a task, so that a handler gets no request from inside its own write().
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
  ReadPause pause_;  // It outlasts paused_ while the held requests are decoded, since they may fill the queue again.
  bool paused_ = false;
  bool upgradeWaits_ = false;
  bool gaveUp_ = false;
  bool resumeQueued_ = false;
  // What is owed when the pause ends.
  bool shutdownHeld_ = false;
  bool lastReadHeld_ = false;
};

class HttpServerCodec::Encoder final : public HttpResponseEncoder {
 public:
  explicit Encoder(Decoder& decoder) : decoder_(decoder) { decoder.encoder = this; }

  using HttpResponseEncoder::isInMessage;

 private:
  internal::HttpMethodKind takeRequest(ChannelHandlerContext& ctx) override { return decoder_.takeRequest(ctx); }

  Decoder& decoder_;  // The codec owns both.
};

bool HttpServerCodec::Decoder::owesResponse() const { return unanswered_.size() > 0 || encoder->isInMessage(); }

HttpServerCodec::HttpServerCodec(const HttpDecoderConfig& config) {
  const auto decoder = make<Decoder>(config);
  init(decoder, make<Encoder>(*decoder));
}

HttpServerCodec::Decoder& HttpServerCodec::decoder() const { return static_cast<Decoder&>(inboundHandler()); }

void HttpServerCodec::setMaxPipelinedRequests(int32_t count) {
  decoder().maxUnanswered = internal::checkAtLeast(1, count, "maxPipelinedRequests");
}

int32_t HttpServerCodec::maxPipelinedRequests() const { return decoder().maxUnanswered; }

}  // namespace netty
