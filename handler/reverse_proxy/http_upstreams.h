// HttpUpstreams, the HTTP/1.1 servers that an HttpReverseProxyHandler forwards to, and the connections to them. Each
// loop has its own connections, so that a request never changes threads.
//
//   const auto upstreams = make<HttpUpstreams>(client, std::vector<std::string>{"http://10.0.0.1:8080"});
//
// Counted and thread-safe. Dropping the last Ref closes the idle connections.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/http/http_decoder_config.h"
#include "netty_cpp/handler/ssl/ssl_context.h"
#include "netty_cpp/transport/bootstrap/bootstrap.h"
#include "netty_cpp/transport/pool/simple_channel_pool.h"

namespace netty {
namespace internal {

class UpstreamPool;

}  // namespace internal

struct HttpUpstreamsConfig {
  // For https upstreams. If it is null, they are checked against the system's roots.
  Ref<SslContext> sslContext = nullptr;
  // How long an upstream may take to connect, to take more of a request, or to send more of a response.
  Duration timeout = std::chrono::seconds(60);
  // For each upstream on each loop. The limit on age lets a name's new addresses come into use.
  ChannelPoolEviction eviction = {std::chrono::seconds(60), std::chrono::minutes(10), 1024};
  HttpDecoderConfig decoder = {.maxHeaderSize = 32 * 1024, .maxChunkSize = 64 * 1024};
};

class HttpUpstreams final : public ReferenceCounted {
 public:
  // `client` needs a channel class, and the group that serves the clients' channels. Each URL is "http://" or
  // "https://", a host, and perhaps a port. Throws IllegalArgumentException for any other, or if there is none.
  HttpUpstreams(const Bootstrap& client, const std::vector<std::string>& urls, HttpUpstreamsConfig config = {});
  ~HttpUpstreams() override;

  // For each upstream: its requests, failures, new connections and idle connections, in Prometheus's text format.
  std::string renderMetrics() const;

  // The rest is for the library's handler.
  Duration timeout() const { return timeout_; }
  size_t size() const { return size_; }
  size_t takeTurn() { return size_ == 1 ? 0 : turns_.fetch_add(1, std::memory_order_relaxed); }
  // One for each upstream. Throws IllegalStateException for a loop of another group.
  const std::vector<Ref<internal::UpstreamPool>>& poolsOf(const EventExecutor& loop) const;

 private:
  struct Pools;

  const std::unique_ptr<Pools> pools_;
  const Duration timeout_;
  const size_t size_;
  std::atomic<size_t> turns_ = 0;
};

}  // namespace netty
