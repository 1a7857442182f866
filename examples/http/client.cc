// Fetches --url, and prints the body as it comes. A status of 400 or more is an error. Redirects are not followed.
#include <cerrno>
#include <cstdio>
#include <string>

#include "absl/flags/flag.h"
#include "absl/strings/match.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(std::string, url, "", "What to fetch, such as http://127.0.0.1:8007/plaintext");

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

struct Url {
  explicit Url(const std::string& text) {
    constexpr size_t kSchemeLength = std::string_view("http://").size();
    if (!absl::StartsWithIgnoreCase(text, "http://")) throw IllegalArgumentException("--url must start with http://");
    const std::string rest = text.substr(0, text.find('#')).substr(kSchemeLength);
    authority = rest.substr(0, rest.find_first_of("/?"));
    target = rest.substr(authority.size());
  }

  InetSocketAddress address() const {
    const bool hasPort = authority.find(':') != authority.npos && !authority.ends_with(']');
    return InetSocketAddress::parse(hasPort ? authority : authority + ":80");
  }

  std::string authority;
  std::string target;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Fetches --url, and prints the body.", [] {
    const Url url(absl::GetFlag(FLAGS_url));
    const auto request = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, url.target);
    request->headers()
        .add(HttpHeaderNames::kHost, url.authority)
        .add(HttpHeaderNames::kAcceptEncoding, "gzip")
        .add(HttpHeaderNames::kConnection, "close");

    example::Transport transport;
    const Promise<int32_t> status = transport.group().next().newPromise<int32_t>();
    Bootstrap b = transport.client();
    b.handler([status](SocketChannel& ch) {
      // The body is never held whole, so its size needs no limit.
      ch.pipeline().addLast(make<HttpClientCodec>(), make<HttpContentDecompressor>(false, INT64_MAX),
                            make<DownloadHandler>(status));
    });
    const ChannelFuture connected = b.connect(url.address()).await();
    if (connected.isSuccess()) {
      connected.channel().writeAndFlush(request).addListener(ChannelFutureListener::kFireExceptionOnFailure);
    } else {
      status.tryFailure(connected.cause());
    }
    const int32_t code = status.get();
    if (code >= 400) throw IOException(fmt::format("the server answered {}", HttpResponseStatus::valueOf(code)));
    return 0;
  });
}
