#include "netty_cpp/tests/handler/ssl/tls_pair.h"

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/tests/support/events.h"

namespace netty::test {
namespace {

class Wire final : public ChannelHandler {
 public:
  explicit Wire(TlsEnd& end) : end_(end) {}

  void read(ChannelHandlerContext& ctx) override { ++end_.readRequests; }
  void flush(ChannelHandlerContext& ctx) override {
    if (!end_.holdFlushes) ctx.flush();
  }

 private:
  TlsEnd& end_;
};

class Application final : public ChannelHandler {
 public:
  explicit Application(TlsEnd& end) : end_(end) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    add(ctx, msg.as<ByteBuf>()->toString(CharsetUtil::kUtf8));
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    const auto* completion = event.as<SslCompletionEvent>();
    if (completion == nullptr) return;
    const std::string outcome = completion->isSuccess() ? "ok" : nameOf(completion->cause());
    if (const auto* sni = event.as<SniCompletionEvent>()) {
      add(ctx, "sni:" + (sni->isSuccess() ? sni->hostname() : outcome));
    } else if (event.is<SslHandshakeCompletionEvent>()) {
      if (!completion->isSuccess()) end_.lastFailure = completion->cause().what();
      add(ctx, "handshake:" + outcome);
    } else {
      add(ctx, "close:" + outcome);
    }
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    add(ctx, "error:" + nameOf(cause.is<DecoderException>() && cause.cause() ? cause.cause() : cause));
  }
  void channelInactive(ChannelHandlerContext& ctx) override { add(ctx, "inactive"); }

 private:
  void add(ChannelHandlerContext& ctx, const std::string& word) {
    end_.words += (end_.words.empty() ? "" : " ") + word;
    if (end_.onWord) end_.onWord(ctx, word);
  }

  TlsEnd& end_;
};

bool carry(TlsEnd& from, TlsEnd& to, size_t pieceSize) {
  const std::string wire = from.takeWire();
  for (std::string_view rest = wire; !rest.empty(); rest.remove_prefix(std::min(pieceSize, rest.size()))) {
    to.receive(rest.substr(0, pieceSize));
  }
  return !wire.empty();
}

}  // namespace

const SelfSignedCertificate& localhostCertificate() {
  static const SelfSignedCertificate certificate;
  return certificate;
}

SslContextBuilder serverBuilder() {
  return SslContextBuilder::forServer(localhostCertificate().certificate(), localhostCertificate().privateKey());
}

SslContextBuilder clientBuilder() {
  return SslContextBuilder::forClient().trustManager(localhostCertificate().certificate());
}

Ref<SslHandler> handlerOf(const Ref<SslContext>& context, std::string_view host) {
  return context->newHandler(ByteBufAllocator::defaultAllocator(), host, 443);
}

TlsEnd::TlsEnd(const Ref<ChannelHandler>& handler, bool autoRead) {
  channel.freezeTime();
  channel.config().setAutoRead(autoRead);
  channel.pipeline().addLast(make<Wire>(*this), handler, make<Application>(*this));
  channel.registerChannel();
}

ChannelFuture TlsEnd::send(std::string_view text) { return channel.writeAndFlush(Unpooled::copiedBuffer(text)); }

void TlsEnd::receive(std::string_view wire) {
  if (channel.isOpen()) channel.writeInbound(Unpooled::copiedBuffer(wire));
}

std::string TlsEnd::takeWire() {
  channel.runPendingTasks();
  std::string wire;
  while (const std::optional<ByteBuf> bytes = channel.readOutbound<ByteBuf>()) wire += bytes->readableView();
  return wire;
}

void TlsEnd::pass(Duration time) {
  channel.advanceTimeBy(time);
  channel.runPendingTasks();
}

TlsPair::TlsPair(const Ref<SslContext>& clientContext, const Ref<SslContext>& serverContext, std::string_view host)
    : TlsPair(handlerOf(clientContext, host), handlerOf(serverContext)) {
  exchange();
}

void TlsPair::exchange(size_t pieceSize) {
  for (bool moved = true; moved;) {
    moved = carry(client, server, pieceSize);
    moved |= carry(server, client, pieceSize);
  }
}

}  // namespace netty::test
