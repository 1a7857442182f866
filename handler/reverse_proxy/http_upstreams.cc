#include "netty_cpp/handler/reverse_proxy/http_upstreams.h"

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/reverse_proxy/internal/upstream_pool.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/transport/metrics/internal/prometheus_text.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using internal::UpstreamPool;

// The messages leave the URL out until it is known to hold no password.
internal::Upstream parseUrl(std::string text, size_t index) {
  absl::StripAsciiWhitespace(&text);
  const auto refuse = [index](std::string_view why) {
    return IllegalArgumentException(fmt::format("the URL of upstream {} {}", index + 1, why));
  };
  const std::optional<AbsoluteUri> url = AbsoluteUri::tryParse(text);
  if (!url || !url->httpScheme()) throw refuse("must start with http:// or https://");
  if (url->userInfo) throw refuse("must have no user name or password");
  if (url->target() != "/") throw refuse("must have no path or query");
  try {
    const InetSocketAddress address = url->address();
    if (address.getPort() == 0) throw IllegalArgumentException("the port is 0");
    return {address, std::string(url->authority), url->httpScheme() == HttpScheme::kHttps};
  } catch (const IllegalArgumentException& fault) {
    throw refuse(fmt::format("has no valid host and port: {}", fault.what()));
  }
}

}  // namespace

struct HttpUpstreams::Pools {
  absl::flat_hash_map<const EventExecutor*, std::vector<Ref<UpstreamPool>>> byLoop;
};

HttpUpstreams::HttpUpstreams(const Bootstrap& client, const std::vector<std::string>& urls, HttpUpstreamsConfig config)
    : pools_(std::make_unique<Pools>()), timeout_(config.timeout), size_(urls.size()) {
  if (urls.empty()) throw IllegalArgumentException("there must be at least one upstream");
  if (config.timeout.count() <= 0) throw IllegalArgumentException("the upstreams' timeout must be positive");
  const Ref<EventExecutorChooser> loops = client.config().group().chooser();
  for (size_t i = 0; i < urls.size(); ++i) {
    const internal::Upstream upstream = parseUrl(urls[i], i);
    if (upstream.isSecure && !config.sslContext) config.sslContext = SslContextBuilder::forClient().build();
    for (const Ref<EventExecutor>& loop : loops->executors()) {
      pools_->byLoop[loop.get()].push_back(make<UpstreamPool>(client.clone(loop->cast<EventLoop>()), upstream, config));
    }
  }
}

HttpUpstreams::~HttpUpstreams() = default;

const std::vector<Ref<UpstreamPool>>& HttpUpstreams::poolsOf(const EventExecutor& loop) const {
  const auto found = pools_->byLoop.find(&loop);
  if (found != pools_->byLoop.end()) return found->second;
  throw IllegalStateException("an HttpReverseProxyHandler must run on a loop of the group that its upstreams have");
}

std::string HttpUpstreams::renderMetrics() const {
  std::string page;
  const auto addFamily = [&](std::string_view name, std::string_view help, auto valueOf) {
    page += internal::prometheus::heading(name, help);
    for (size_t i = 0; i < size_; ++i) {
      int64_t total = 0;
      for (const auto& [loop, pools] : pools_->byLoop) total += valueOf(*pools[i]);
      const std::string url = pools_->byLoop.begin()->second[i]->upstream().url();
      // The index tells apart an upstream that is listed twice, to get twice the requests.
      const std::string labels = fmt::format(R"(index="{}",upstream="{}")", i, internal::prometheus::escape(url));
      page += internal::prometheus::sample(name, labels, total);
    }
  };
  addFamily("netty_upstream_requests_total", "Requests for which the upstream was tried.",
            [](const UpstreamPool& pool) { return pool.requests.get(); });
  addFamily("netty_upstream_failures_total", "Those that it did not answer whole, or in time.",
            [](const UpstreamPool& pool) { return pool.failures.get(); });
  addFamily("netty_upstream_connects_total", "Connections to it that were begun.",
            [](const UpstreamPool& pool) { return pool.connects.get(); });
  addFamily("netty_upstream_idle_connections", "Connections to it that wait for a request.",
            [](const UpstreamPool& pool) { return pool.idleChannelCount(); });
  return page;
}

}  // namespace netty
