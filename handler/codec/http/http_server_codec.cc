#include "netty_cpp/handler/codec/http/http_server_codec.h"

#include <utility>

#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/argument_checks.h"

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

  // True if the read has to wait.
  bool holdRead(ChannelHandlerContext& ctx) {
    if (!paused_) return false;
    readHeld_ = true;
    pause(ctx);  // A handler may just have turned autoRead on.
    return true;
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

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    if (paused_ || (unanswered_.size() >= maxUnanswered && isBetweenMessages())) return pause(ctx);
    HttpRequestDecoder::decode(ctx, in, out);
  }

  Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) override {
    latest_ = internal::HttpMethodQueue::kindOf(line);
    return HttpRequestDecoder::createMessage(line, error);
  }

  Body bodyOf(const HttpMessage& message) override {
    unanswered_.add(latest_);
    return HttpRequestDecoder::bodyOf(message);
  }

  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override {
    Ref<FullHttpMessage> message = HttpRequestDecoder::createInvalidMessage(partial);
    unanswered_.add(*message);
    return message;
  }

  void handlerRemoved0(ChannelHandlerContext& ctx) override {
    if (std::exchange(paused_, false) && ctx.channel().isActive()) releaseHeld(ctx);
  }

  [[gnu::noinline]] void pause(ChannelHandlerContext& ctx) {
    paused_ = true;
    if (!ctx.channel().config().isAutoRead()) return;
    autoReadHeld_ = true;
    ctx.channel().config().setAutoRead(false);
  }

  // In a task, so that a handler gets no request from inside its own write().
  [[gnu::noinline]] void resumeLater(ChannelHandlerContext& ctx) {
    if (std::exchange(resumeQueued_, true)) return;
    ctx.executor().executeCleanup(ctx.pin([this, &ctx] { resume(ctx); }));
  }

  void resume(ChannelHandlerContext& ctx) {
    resumeQueued_ = false;
    // A handler that turned autoRead off for backpressure meanwhile left no trace, so an unwritable channel waits too.
    if (!paused_ || unanswered_.size() >= maxUnanswered || !ctx.channel().isWritable()) return;
    paused_ = false;
    try {
      // First, so that what handlers do to autoRead when they get these requests stands.
      if (std::exchange(autoReadHeld_, false)) ctx.channel().config().setAutoRead(true);
      channelRead(ctx, Unpooled::emptyBuffer());
      channelReadComplete(ctx);
      if (!paused_) releaseHeld(ctx);
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());
    }
  }

  void releaseHeld(ChannelHandlerContext& ctx) {
    if (std::exchange(autoReadHeld_, false)) ctx.channel().config().setAutoRead(true);
    if (std::exchange(readHeld_, false)) ctx.read();
    if (std::exchange(shutdownHeld_, false)) userEventTriggered(ctx, ChannelInputShutdownEvent());
    if (std::exchange(lastReadHeld_, false)) userEventTriggered(ctx, ChannelInputShutdownReadComplete());
  }

  internal::HttpMethodQueue unanswered_;
  internal::HttpMethodKind latest_ = internal::HttpMethodKind::kOther;
  bool paused_ = false;
  bool resumeQueued_ = false;
  // What is owed when the pause ends.
  bool autoReadHeld_ = false;
  bool readHeld_ = false;
  bool shutdownHeld_ = false;
  bool lastReadHeld_ = false;
};

class HttpServerCodec::Encoder final : public HttpResponseEncoder {
 public:
  explicit Encoder(Decoder& decoder) : decoder_(decoder) {}

 private:
  internal::HttpMethodKind takeRequest(ChannelHandlerContext& ctx) override { return decoder_.takeRequest(ctx); }

  Decoder& decoder_;  // The codec owns both.
};

HttpServerCodec::HttpServerCodec(const HttpDecoderConfig& config) {
  const auto decoder = make<Decoder>(config);
  init(decoder, make<Encoder>(*decoder));
}

HttpServerCodec::Decoder& HttpServerCodec::decoder() const { return static_cast<Decoder&>(inboundHandler()); }

void HttpServerCodec::setMaxPipelinedRequests(int32_t count) {
  decoder().maxUnanswered = internal::checkAtLeast(1, count, "maxPipelinedRequests");
}

int32_t HttpServerCodec::maxPipelinedRequests() const { return decoder().maxUnanswered; }

void HttpServerCodec::read(ChannelHandlerContext& ctx) {
  if (!decoder().holdRead(ctx)) ctx.read();
}

}  // namespace netty
