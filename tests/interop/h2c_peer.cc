// Upgrades to HTTP/2 with GET /first at the port of 127.0.0.1 that it is given, posts standard input to /second, and
// prints both bodies. It uses Http2ConnectionHandler and its adapters.
#include <iostream>
#include <iterator>

#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http2/http2_client_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http_to_http2_connection_handler.h"
#include "netty_cpp/handler/codec/http2/inbound_http2_to_http_adapter.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

class TwoRequests : public SimpleChannelInboundHandler<FullHttpResponse> {
 public:
  explicit TwoRequests(std::string body) : body_(std::move(body)) {}

  void channelActive(ChannelHandlerContext& ctx) override { send(ctx, HttpMethod::kGet, "/first", ""); }
  void channelRead0(ChannelHandlerContext& ctx, FullHttpResponse& response) override {
    std::cout << response.content().readableView() << std::flush;
    response.headers().getInt("x-http2-stream-id") == 1 ? send(ctx, HttpMethod::kPost, "/second", body_)
                                                        : void(ctx.close());
  }

 private:
  static void send(ChannelHandlerContext& ctx, const HttpMethod& method, std::string_view uri, std::string_view body) {
    auto request = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, method, uri, Unpooled::copiedBuffer(body));
    request->headers().set("host", "127.0.0.1").setInt("content-length", std::ssize(body));
    ctx.writeAndFlush(std::move(request));
  }

  const std::string body_;
};

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string body(std::istreambuf_iterator<char>(std::cin), {});
  NioEventLoopGroup group(1);
  Bootstrap b;
  b.group(group).channel<NioSocketChannel>().handler([&body](SocketChannel& ch) {
    const auto connection = make<DefaultHttp2Connection>(false);
    const auto handler =
        HttpToHttp2ConnectionHandlerBuilder()
            .connection(connection)
            .frameListener(InboundHttp2ToHttpAdapterBuilder(connection).maxContentLength(1 << 24).build())
            .build();
    const auto codec = make<HttpClientCodec>();
    ch.pipeline().addLast(codec, make<HttpClientUpgradeHandler>(codec, make<Http2ClientUpgradeCodec>(handler), 1024),
                          make<TwoRequests>(body));
  });
  b.connect("127.0.0.1", std::stoi(argv[1])).sync().channel()->closeFuture().sync();
}
