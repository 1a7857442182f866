// Answers gRPC's calls of /echo.Echo/Echo with the messages that they send, on HTTP/2's own frames and without TLS.
#include <optional>
#include <string_view>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

// Gets the frames of one call.
class EchoCall : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (auto* data = msg.as<Http2DataFrame>(); data != nullptr && state_ == State::kEchoing) {
      // A message has the same framing both ways, so its bytes can go back as they come.
      if (data->content().isReadable()) ctx.write(make<Http2DataFrame>(std::move(data->content())), ctx.voidPromise());
      if (data->isEndStream()) finish(ctx, Http2Headers().add("grpc-status", kOk));
    } else if (const auto* head = msg.as<Http2HeadersFrame>()) {
      if (state_ == State::kNew) begin(ctx, head->headers());
      if (state_ == State::kEchoing && head->isEndStream()) finish(ctx, Http2Headers().add("grpc-status", kOk));
    }
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }

  // Closing a stream's channel resets the stream, which the client sees as a failed call.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { ctx.close(); }

 private:
  enum class State { kNew, kEchoing, kFinished };

  static constexpr std::string_view kGrpc = "application/grpc";
  static constexpr std::string_view kOk = "0", kUnimplemented = "12";

  void begin(ChannelHandlerContext& ctx, const Http2Headers& request) {
    if (request.method() != "POST") return finish(ctx, Http2Headers().status("405").add("allow", "POST"));
    const std::optional<AsciiString> type = request.get("content-type");
    if (!type || !type->view().starts_with(kGrpc)) return finish(ctx, Http2Headers().status("415"));

    Http2Headers response;
    response.status("200").add("content-type", kGrpc);
    if (request.path() != "/echo.Echo/Echo") return finish(ctx, response.add("grpc-status", kUnimplemented));
    // A compressed message goes back compressed.
    if (const auto encoding = request.get("grpc-encoding")) response.add("grpc-encoding", *encoding);
    state_ = State::kEchoing;
    ctx.write(make<Http2HeadersFrame>(std::move(response)), ctx.voidPromise());
  }

  void finish(ChannelHandlerContext& ctx, Http2Headers last) {
    state_ = State::kFinished;
    ctx.write(make<Http2HeadersFrame>(std::move(last), /*endStream=*/true), ctx.voidPromise());
  }

  State state_ = State::kNew;
};

// Gets what concerns no single call.
class ConnectionHandler : public ChannelInboundHandlerAdapter {
 public:
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    // The codec has answered a peer's fault, and is closing the connection.
    if (cause.is<Http2Exception>()) return;
    if (!cause.is<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Echoes the messages of gRPC's calls to /echo.Echo/Echo.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([](SocketChannel& ch) {
      const auto initStream = [](Http2StreamChannel& stream) { stream.pipeline().addLast(make<EchoCall>()); };
      ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(initStream),
                            make<ConnectionHandler>());
    });
    return transport.serve(b);
  });
}
