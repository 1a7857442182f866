// A SOCKS proxy, for CONNECT in versions 4, 4a and 5. If $SOCKS_LOGIN is USER:PASSWORD, it serves only those who give
// that. A client can reach whatever this machine can, so think before you change --host.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/examples/common/dns.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/proxy/relay.h"
#include "netty_cpp/handler/codec/socks/socks_port_unification_server_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

constexpr std::chrono::seconds kHandshakeTimeout{10};

// It takes as long wherever the two differ.
bool isSameSecret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) difference |= static_cast<uint8_t>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

// Answers the handshake, connects, and then leaves both channels to a Relay each.
class SocksServerHandler : public ChannelInboundHandlerAdapter {
 public:
  SocksServerHandler(const Bootstrap& client, const std::string& login) : client_(client), login_(login) {}

  void handlerAdded(ChannelHandlerContext& ctx) override {
    deadline_ = ctx.executor().schedule(ctx.pin([&ctx] { ctx.close(); }), kHandshakeTimeout);
  }

  void handlerRemoved(ChannelHandlerContext& ctx) override { deadline_.cancel(); }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (isRefused_) return;
    // These are bytes that came with the request. Reading has stopped, so they are few.
    if (outbound_) return early_.push_back(std::move(msg));
    const SocksMessage& message = msg.cast<SocksMessage>();
    if (message.decoderResult().isFailure()) {
      ctx.close();
    } else if (const auto* offer = message.as<Socks5InitialRequest>()) {
      const Socks5AuthMethod method = login_.empty() ? Socks5AuthMethod::kNoAuth : Socks5AuthMethod::kPassword;
      if (std::ranges::count(offer->authMethods(), method) == 0)
        return refuse(ctx, make<Socks5InitialResponse>(Socks5AuthMethod::kUnaccepted));
      ctx.writeAndFlush(make<Socks5InitialResponse>(method));
      ctx.pipeline().replace<Socks5InitialRequestDecoder>(
          "", login_.empty() ? Ref<ChannelHandler>(make<Socks5CommandRequestDecoder>())
                             : make<Socks5PasswordAuthRequestDecoder>());
    } else if (const auto* login = message.as<Socks5PasswordAuthRequest>()) {
      if (!isSameSecret(login->username() + ":" + login->password(), login_))
        return refuse(ctx, make<Socks5PasswordAuthResponse>(Socks5PasswordAuthStatus::kFailure));
      ctx.writeAndFlush(make<Socks5PasswordAuthResponse>(Socks5PasswordAuthStatus::kSuccess));
      ctx.pipeline().replace<Socks5PasswordAuthRequestDecoder>("", make<Socks5CommandRequestDecoder>());
    } else if (const auto* request = message.as<Socks5CommandRequest>()) {
      if (request->type() != Socks5CommandType::kConnect)
        return refuse(ctx, reply(Socks5CommandStatus::kCommandUnsupported));
      connectTo(ctx, {request->dstAddr(), request->dstPort()});
    } else if (const auto* old = message.as<Socks4CommandRequest>()) {
      isVersion4_ = true;
      if (!login_.empty() || old->type() != Socks4CommandType::kConnect)
        return refuse(ctx, reply(Socks5CommandStatus::kForbidden));
      connectTo(ctx, {old->dstAddr(), old->dstPort()});
    }
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (!event.is<ChannelInputShutdownEvent>()) return;
    inputEnded_ = true;
    if (!outbound_) ctx.close();
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    if (outbound_) outbound_->close();
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  void connectTo(ChannelHandlerContext& ctx, const InetSocketAddress& target) {
    deadline_.cancel();  // The look-up and the connect have timeouts of their own.
    ctx.channel().config().setAutoRead(false);
    Bootstrap b = client_.clone(ctx.channel().eventLoop());
    const ChannelFuture connecting = b.handler(make<ChannelInboundHandlerAdapter>()).connect(target);
    outbound_ = Ref(connecting.channel());
    connecting.addListener(ctx.pin([this, &ctx](const ChannelFuture& done) {
      if (!ctx.channel().isActive()) return;
      if (done.isSuccess()) return beginRelay(ctx);
      const bool wasRefused = done.cause().is<ConnectException>() && !done.cause().is<ConnectTimeoutException>();
      refuse(ctx, reply(wasRefused ? Socks5CommandStatus::kConnectionRefused : Socks5CommandStatus::kHostUnreachable));
    }));
  }

  void beginRelay(ChannelHandlerContext& ctx) {
    ctx.writeAndFlush(reply(Socks5CommandStatus::kSuccess));
    outbound_->pipeline().addLast(make<example::Relay>(ctx.channel().cast<SocketChannel>()));
    ctx.pipeline().replace(ctx, "", make<example::Relay>(outbound_.cast<SocketChannel>()));
    ctx.channel().config().setAutoRead(true);
    outbound_->config().setAutoRead(true);
    for (Message& bytes : std::exchange(early_, {})) ctx.fireChannelRead(std::move(bytes));
    ctx.fireChannelReadComplete();
    if (inputEnded_) ctx.fireUserEventTriggered(ChannelInputShutdownEvent());
  }

  Message reply(Socks5CommandStatus status) const {
    if (!isVersion4_) return make<Socks5CommandResponse>(status, Socks5AddressType::kIpv4);
    return make<Socks4CommandResponse>(status.isSuccess() ? Socks4CommandStatus::kSuccess
                                                          : Socks4CommandStatus::kRejectedOrFailed);
  }

  void refuse(ChannelHandlerContext& ctx, Message response) {
    isRefused_ = true;
    ctx.writeAndFlush(std::move(response)).addListener(ChannelFutureListener::kClose);
  }

  const Bootstrap client_;
  const std::string login_;
  ScheduledFuture deadline_;
  Ref<Channel> outbound_;
  std::vector<Message> early_;
  bool isVersion4_ = false;
  bool isRefused_ = false;
  bool inputEnded_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(
      argc, argv, "A SOCKS proxy. With SOCKS_LOGIN=USER:PASSWORD in the environment, it asks for that.", [] {
        const char* variable = std::getenv("SOCKS_LOGIN");
        const std::string login = variable != nullptr ? variable : "";
        if (variable != nullptr && login.find(':') == std::string::npos)
          throw IllegalArgumentException("SOCKS_LOGIN must be USER:PASSWORD");
        example::Transport transport;
        Bootstrap client = transport.client();
        client.option(ChannelOption::kAllowHalfClosure, true)
            .option(ChannelOption::kAutoRead, false)
            .resolver(example::newResolver(transport));

        ServerBootstrap b = transport.server();
        b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([client, login](SocketChannel& ch) {
          ch.pipeline().addLast(make<SocksPortUnificationServerHandler>(), make<SocksServerHandler>(client, login));
        });
        return transport.serve(b);
      });
}
