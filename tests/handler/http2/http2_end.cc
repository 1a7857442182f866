#include "netty_cpp/tests/handler/http2/http2_end.h"

#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/util/format.h"

namespace netty::test {
namespace {

class SlowWire final : public ChannelHandler {
 public:
  explicit SlowWire(const bool& holding) : holding_(holding) {}
  void flush(ChannelHandlerContext& ctx) override {
    if (!holding_) ctx.flush();
  }

 private:
  const bool& holding_;
};

class Scribe final : public ChannelHandler {
 public:
  explicit Scribe(Http2End& end) : end_(end) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* head = msg.as<Http2HeadersFrame>()) {
      const Http2Headers& headers = head->headers();
      const AsciiString name = headers.path().value_or(headers.status().value_or(AsciiString("trailers")));
      add(ctx, name.toString() + (head->isEndStream() ? "." : ""));
    } else if (const auto* piece = msg.as<Http2DataFrame>()) {
      const std::string text(piece->content().readableView());
      end_.body += text;
      add(ctx, (text.size() < 20 ? text : fmt::format("{}B", text.size())) + (piece->isEndStream() ? "." : ""));
    } else if (const auto* ping = msg.as<Http2PingFrame>()) {
      add(ctx, fmt::format("{}({})", ping->ack() ? "pong" : "ping", ping->content()));
    } else if (const auto* goAway = msg.as<Http2GoAwayFrame>()) {
      add(ctx, fmt::format("goaway({})", goAway->errorCode()));
    }
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (const auto* reset = event.as<Http2ResetFrame>()) add(ctx, fmt::format("reset({})", reset->errorCode()));
    if (event.is<Http2GoAwayFrame>()) add(ctx, "goaway");
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    const auto* known = cause.as<Http2Exception>();
    end_.lastError = cause.toString();
    if (const auto* ofConnection = cause.cause().as<Http2Exception>()) {
      add(ctx, fmt::format("failed({})", static_cast<int>(ofConnection->error())));
    } else {
      add(ctx, known != nullptr ? fmt::format("error({})", static_cast<int>(known->error())) : cause.toString());
    }
    if (end_.passesStreamErrorsOn && ctx.channel().is<Http2StreamChannel>()) ctx.fireExceptionCaught(cause);
  }
  void channelInactive(ChannelHandlerContext& ctx) override {
    if (ctx.channel().is<Http2StreamChannel>()) add(ctx, "inactive");
  }

 private:
  void add(ChannelHandlerContext& ctx, std::string word) {
    if (const auto* stream = ctx.channel().as<Http2StreamChannel>())
      word = fmt::format("{}:{}", stream->stream(), word);
    end_.words += (end_.words.empty() ? "" : " ") + word;
    if (end_.onWord) end_.onWord(ctx, word);
  }

  Http2End& end_;
};

bool carryOneWay(Http2End& from, Http2End& to, size_t pieceSize) {
  const std::string wire = from.takeWire();
  for (std::string_view rest = wire; !rest.empty(); rest.remove_prefix(std::min(pieceSize, rest.size()))) {
    to.receive(rest.substr(0, pieceSize));
  }
  return !wire.empty();
}

}  // namespace

Ref<Http2HeadersFrame> request(std::string_view path, bool endStream) {
  return make<Http2HeadersFrame>(Http2Headers().method("POST").scheme("http").authority("h").path(path), endStream);
}

Ref<Http2HeadersFrame> response(std::string_view status, bool endStream) {
  return make<Http2HeadersFrame>(Http2Headers().status(status), endStream);
}

Ref<Http2DataFrame> dataFrame(std::string_view text, bool endStream) {
  return make<Http2DataFrame>(Unpooled::copiedBuffer(text), endStream);
}

Http2End::Http2End(const Http2FrameCodecBuilder& builder, const Ref<ChannelHandler>& tls) {
  channel.freezeTime();
  if (tls) channel.pipeline().addLast(tls);
  channel.pipeline().addLast(make<SlowWire>(holdFlushes), builder.build(),
                             make<Http2MultiplexHandler>([this](Http2StreamChannel& stream) { initStream(stream); }),
                             make<Scribe>(*this));
  channel.registerChannel();
}

void Http2End::initStream(Http2StreamChannel& stream) {
  streams.emplace_back(stream);
  if (onStream) onStream(stream);
  stream.pipeline().addLast(make<Scribe>(*this));
}

Ref<Http2StreamChannel> Http2End::open() {
  return Http2StreamChannelBootstrap(channel.channel())
      .handler([this](Http2StreamChannel& stream) { initStream(stream); })
      .open()
      .get();
}

void Http2End::receive(std::string_view wire) {
  if (channel.isOpen()) channel.writeInbound(Unpooled::copiedBuffer(wire));
}

std::string Http2End::takeWire() {
  channel.runPendingTasks();
  std::string wire;
  while (const std::optional<ByteBuf> bytes = channel.readOutbound<ByteBuf>()) wire += bytes->readableView();
  return wire;
}

std::string Http2End::take() {
  channel.runPendingTasks();
  return std::exchange(words, {});
}

void carry(Http2End& a, Http2End& b, size_t pieceSize) {
  for (bool moved = true; moved;) {
    moved = carryOneWay(a, b, pieceSize);
    moved |= carryOneWay(b, a, pieceSize);
  }
}

}  // namespace netty::test
