#include "netty_cpp/examples/http/download.h"

#include <cerrno>
#include <cstdio>

#include "absl/flags/flag.h"
#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"

ABSL_FLAG(std::string, url, "", "What to fetch, such as http://127.0.0.1:8007/plaintext");

namespace example {

using namespace netty;

namespace {

class DownloadHandler : public SimpleChannelInboundHandler<HttpObject> {
 public:
  explicit DownloadHandler(Promise<int32_t> status) : done_(std::move(status)) {}

  void channelRead0(ChannelHandlerContext& ctx, HttpObject& msg) override {
    if (msg.decoderResult().isFailure()) msg.decoderResult().cause().rethrow();
    if (const auto* response = msg.as<HttpResponse>()) status_ = response->status();
    if (status_.isInterim() || done_.isDone()) return;
    if (const auto* content = msg.as<HttpContent>()) print(content->content().readableView());
    if (msg.is<LastHttpContent>()) done_.trySuccess(status_.code());
  }

  // A body without a length ends with the connection, and only close_notify shows that nothing was cut off.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    const auto* closed = event.as<SslCloseCompletionEvent>();
    if (closed == nullptr) return;
    if (!closed->isSuccess()) done_.tryFailure(closed->cause());
    ctx.close();
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    done_.tryFailure(PrematureChannelClosureException("the connection ended before the response did"));
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    done_.tryFailure(cause);
    ctx.close();
  }

 private:
  // A slow reader of our output blocks the loop. With one connection, that is just the backpressure we want.
  static void print(std::string_view bytes) {
    if (bytes.empty() || (std::fwrite(bytes.data(), bytes.size(), 1, stdout) == 1 && std::fflush(stdout) == 0)) return;
    throw IOException("writing standard output", {errno, std::generic_category()});
  }

  const Promise<int32_t> done_;
  HttpResponseStatus status_ = HttpResponseStatus::kContinue;
};

}  // namespace

Ref<ChannelHandler> newDownloadHandler(Promise<int32_t> status) { return make<DownloadHandler>(std::move(status)); }

void awaitDownload(const Future<int32_t>& status) {
  const int32_t code = status.get();
  if (code >= 400) throw IOException(fmt::format("the server answered {}", HttpResponseStatus::valueOf(code)));
}

Url Url::fromFlag() {
  const std::string text = absl::GetFlag(FLAGS_url);
  const AbsoluteUri uri = AbsoluteUri::tryParse(text).value_or(AbsoluteUri());
  if (!uri.httpScheme()) throw IllegalArgumentException("--url must start with http:// or https://");
  if (uri.userInfo) throw IllegalArgumentException("--url must not have a user name");
  return {uri.httpScheme() == HttpScheme::kHttps, std::string(uri.authority), uri.target(), uri.address()};
}

Ref<FullHttpRequest> Url::newRequest() const {
  const auto request = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, target);
  request->headers().add(HttpHeaderNames::kHost, authority).add(HttpHeaderNames::kAcceptEncoding, "gzip");
  return request;
}

}  // namespace example
