#include "netty_cpp/handler/reverse_proxy/internal/upstream_pool.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

class UpstreamSetUp final : public ChannelPoolHandler {
 public:
  UpstreamSetUp(const Upstream& upstream, const HttpUpstreamsConfig& config)
      : address_(upstream.address), tls_(upstream.isSecure ? config.sslContext : nullptr), decoder_(config.decoder) {}

  void channelCreated(Channel& channel) override {
    if (tls_)
      channel.pipeline().addLast(tls_->newHandler(channel.alloc(), address_.getHostString(), address_.getPort()));
    channel.pipeline().addLast(make<HttpClientCodec>(decoder_), make<UpstreamLink>(static_cast<bool>(tls_)));
  }

 private:
  const InetSocketAddress address_;
  const Ref<SslContext> tls_;
  const HttpDecoderConfig decoder_;
};

// An upstream may refuse an upload and close. The write that then fails must leave its answer to be read.
Bootstrap& prepare(Bootstrap& client, const Upstream& upstream) {
  return client.remoteAddress(upstream.address).option(ChannelOption::kAutoClose, false);
}

}  // namespace

void UpstreamLink::channelRead(ChannelHandlerContext& ctx, Message msg) {
  user_ != nullptr ? user_->upstreamRead(std::move(msg)) : void(ctx.close());
}

void UpstreamLink::channelReadComplete(ChannelHandlerContext& /*ctx*/) {
  if (user_ != nullptr) user_->upstreamReadComplete();
}

void UpstreamLink::channelWritabilityChanged(ChannelHandlerContext& /*ctx*/) {
  if (user_ != nullptr) user_->upstreamWritabilityChanged();
}

void UpstreamLink::channelInactive(ChannelHandlerContext& /*ctx*/) {
  if (user_ == nullptr) return;
  user_->upstreamEnded(firstFailure_ ? firstFailure_ : PrematureChannelClosureException("the upstream has closed"));
}

void UpstreamLink::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  // The codec leaves the first to others in a tunnel, and the second comes if the user's bootstrap allows half-closure.
  if (event.is<SslCloseCompletionEvent>() || event.is<ChannelInputShutdownEvent>()) ctx.close();
  const auto* handshake = event.as<SslHandshakeCompletionEvent>();
  if (handshake == nullptr) return;
  if (!handshake->isSuccess()) {
    if (!firstFailure_) firstFailure_ = handshake->cause();
  } else if (std::exchange(isSecuring_, false) && user_ != nullptr) {
    user_->upstreamSecured();
  }
}

// After an IOException the transport closes the channel by itself, once it has read what had come.
void UpstreamLink::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!firstFailure_) firstFailure_ = cause;
  if (!cause.is<IOException>() || user_ == nullptr) ctx.close();
}

UpstreamPool::UpstreamPool(Bootstrap client, Upstream upstream, const HttpUpstreamsConfig& config)
    : SimpleChannelPool(prepare(client, upstream), make<UpstreamSetUp>(upstream, config)),
      upstream_(std::move(upstream)) {
  setEviction(config.eviction);
}

Future<Ref<Channel>> UpstreamPool::connect() {
  connects.add();
  const ChannelResult result = newResult();
  lendNew(result);
  return result;
}

void UpstreamPool::noteFailure(const Throwable& cause, std::chrono::steady_clock::time_point now) {
  static constexpr InternalLogger kLogger("netty.HttpReverseProxyHandler");
  failures.add();
  if (now < quietUntil_) return;
  quietUntil_ = now + std::chrono::seconds(1);
  kLogger.warn("The upstream {} has failed: {}", upstream_.url(), cause);
}

}  // namespace netty::internal
