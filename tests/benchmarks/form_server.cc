// Decodes the form of each request in memory, and answers with the sizes of its names and contents, added up.
// java/FormHandler.java does the same.
#include <string>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"

using namespace netty;

namespace {

class FormHandler : public SimpleChannelInboundHandler<HttpObject> {
 public:
  void channelRead0(ChannelHandlerContext& ctx, HttpObject& msg) override {
    if (auto* request = msg.as<HttpRequest>()) decoder_ = make<HttpPostRequestDecoder>(factory_, *request);
    if (const auto* content = msg.as<HttpContent>()) decoder_->offer(*content);
    if (!msg.is<LastHttpContent>()) return;
    int64_t total = 0;
    for (const Ref<InterfaceHttpData>& data : decoder_->getBodyHttpDatas()) {
      total += std::ssize(data->getName()) + data.cast<HttpData>().length();
    }
    decoder_.reset();
    auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk,
                                                  ctx.alloc().buffer(20).writeBytes(std::to_string(total)));
    HttpUtil::setContentLength(*response, response->content().readableBytes());
    ctx.write(std::move(response), ctx.voidPromise());
  }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!cause.is<IOException>()) fmt::print(stderr, "{}\n", cause);
    ctx.close();
  }

 private:
  const Ref<HttpDataFactory> factory_ = make<DefaultHttpDataFactory>(/*useDisk=*/false);
  Ref<HttpPostRequestDecoder> decoder_;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers each form with the size of what is in it.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([](SocketChannel& ch) { ch.pipeline().addLast(make<HttpServerCodec>(), make<FormHandler>()); });
    return transport.serve(b);
  });
}
