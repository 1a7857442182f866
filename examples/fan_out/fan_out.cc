#include "netty_cpp/examples/fan_out/fan_out.h"

#include "absl/strings/str_join.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/when.h"
#include "netty_cpp/transport/pool/pooled_channel.h"

using namespace netty;

namespace example {
namespace {

class AddHttpClient final : public ChannelPoolHandler {
 public:
  void channelCreated(Channel& ch) override {
    ch.pipeline().addLast(make<HttpClientCodec>(), make<HttpObjectAggregator>(1 << 20));
  }
};

// If any wait throws, the connection is closed, since its answer may still come, and its place in the pool is freed.
Task<std::string> ask(Upstream upstream, std::string uri) {
  PooledChannel lent(upstream.pool, co_await upstream.pool->acquire());
  AsyncChannel<FullHttpResponse> ch(lent.channel());
  const auto request = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, uri);
  request->headers().set(HttpHeaderNames::kHost, upstream.host);
  co_await ch.write(request);

  Ref<FullHttpResponse> response = co_await ch.read();
  while (response && response->status().codeClass() == HttpStatusClass::kInformational) response = co_await ch.read();
  if (!response) throw IOException(upstream.host + " closed the connection");
  if (response->decoderResult().isFailure()) response->decoderResult().cause().rethrow();
  if (response->status() != HttpResponseStatus::kOk) {
    throw IOException(fmt::format("{} answered {}", upstream.host, response->status().code()));
  }
  ch.detach();
  if (!HttpUtil::isKeepAlive(*response)) lent.discard();
  co_return std::string(response->content().readableView());
}

}  // namespace

Upstream::Upstream(const Bootstrap& client, EventLoop& loop, const InetSocketAddress& address, int32_t maxConnections)
    : host(NetUtil::toSocketAddressString(address)),
      pool(make<FixedChannelPool>(client.clone(loop).remoteAddress(address), make<AddHttpClient>(), maxConnections)) {}

Task<std::string> fanOut(std::vector<Upstream> upstreams, std::string uri) {
  std::vector<Task<std::string>> exchanges;
  exchanges.reserve(upstreams.size());
  for (const Upstream& upstream : upstreams) exchanges.push_back(ask(upstream, uri));
  co_return absl::StrJoin(co_await whenAll(std::move(exchanges)), "");
}

}  // namespace example
