#include "netty_cpp/examples/gateway/metrics_page.h"

#include <utility>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/transport/metrics/prometheus_exporter.h"

namespace example {

using namespace netty;

namespace {

class MetricsPage : public SimpleChannelInboundHandler<FullHttpRequest> {
 public:
  explicit MetricsPage(std::function<std::string()> render) : render_(std::move(render)) {}

  void channelRead0(ChannelHandlerContext& ctx, FullHttpRequest& request) override {
    const bool found = request.decoderResult().isSuccess() && request.uri() == "/metrics";
    auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11,
                                                  found ? HttpResponseStatus::kOk : HttpResponseStatus::kNotFound);
    if (found) response->content().writeBytes(render_());
    response->headers().add(HttpHeaderNames::kContentType, PrometheusExporter::kContentType);
    HttpUtil::setContentLength(*response, response->content().readableBytes());
    HttpUtil::setKeepAlive(*response, found);
    ctx.writeAndFlush(std::move(response));
  }

 private:
  const std::function<std::string()> render_;
};

}  // namespace

SocketAddress serveMetrics(NioEventLoopGroup& group, int32_t port, std::function<std::string()> render) {
  ServerBootstrap b;
  b.group(group).channel<NioServerSocketChannel>().childHandler([render = std::move(render)](SocketChannel& ch) {
    ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(), make<HttpObjectAggregator>(1024),
                          make<MetricsPage>(render));
  });
  return b.bind("127.0.0.1", port).sync().channel()->localAddress();
}

}  // namespace example
