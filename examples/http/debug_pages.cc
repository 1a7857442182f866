#include "netty_cpp/examples/http/debug_pages.h"

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/transport/metrics/channel_report.h"

namespace example {

using namespace netty;

namespace {

// Answers one request, and closes.
class DebugPages : public SimpleChannelInboundHandler<FullHttpRequest> {
 public:
  explicit DebugPages(EventLoopGroup& workers) : workers_(workers) {}

  void channelRead0(ChannelHandlerContext& ctx, FullHttpRequest& request) override {
    if (std::exchange(answered_, true)) return;
    // A web page can give its own name the address 127.0.0.1, and so make a browser read these pages for it.
    const AsciiString host = request.headers().get(HttpHeaderNames::kHost, "");
    const std::string_view name = host.view().substr(0, host.view().find(':'));
    if (name != "127.0.0.1" && !AsciiString::contentEqualsIgnoreCase(name, "localhost")) {
      respond(ctx.channel(), HttpResponseStatus::kForbidden, "Ask for 127.0.0.1 or localhost\n");
    } else if (request.uri() == "/channels") {
      describeChannels(workers_).addListener([channel = Ref(ctx.channel())](const Future<std::string>& report) {
        respond(*channel, HttpResponseStatus::kOk, report.get());
      });
    } else if (request.uri() == "/buffers") {
      respond(ctx.channel(), HttpResponseStatus::kOk, ResourceLeakDetector::report());
    } else {
      respond(ctx.channel(), HttpResponseStatus::kNotFound, "There are /channels and /buffers\n");
    }
  }

 private:
  static void respond(Channel& channel, const HttpResponseStatus& status, const std::string& text) {
    auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, Unpooled::copiedBuffer(text));
    response->headers().set(HttpHeaderNames::kContentType, "text/plain; charset=utf-8");
    HttpUtil::setContentLength(*response, response->content().readableBytes());
    HttpUtil::setKeepAlive(*response, false);
    channel.writeAndFlush(std::move(response)).addListener(kCloseGracefully);
  }

  EventLoopGroup& workers_;
  bool answered_ = false;
};

}  // namespace

SocketAddress serveDebugPages(EventLoopGroup& own, EventLoopGroup& workers, int32_t port) {
  ServerBootstrap b;
  b.group(own).channel<NioServerSocketChannel>().childHandler([&workers](SocketChannel& ch) {
    ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpObjectAggregator>(0), make<DebugPages>(workers));
  });
  return b.bind("127.0.0.1", port).sync().channel()->localAddress();
}

}  // namespace example
