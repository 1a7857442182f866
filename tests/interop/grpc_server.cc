// As much of a gRPC server as grpc_test.py needs, on the frames of our HTTP/2. A call's path says what it does:
//   /test/Echo    sends each message back, and ends when the client has
//   /test/Early   answers the first message and ends, while the client's side is still open
//   /test/Hang    sends its headers, and nothing else
//   /test/Counts  answers with the numbers of connections, of calls, and of Hang calls that were reset
#include <atomic>
#include <cstdint>
#include <string>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

std::atomic<int64_t> connections = 0, calls = 0, resets = 0;

class CallHandler final : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* head = msg.as<Http2HeadersFrame>()) return begin(ctx, head->headers());
    auto& data = *msg.as<Http2DataFrame>();
    if (isFinished_ || path_ == "/test/Hang") return;
    bool ends = data.isEndStream();
    if (path_ == "/test/Early") {
      first_.writeBytes(data.content().readableSpan());
      ends = first_.readableBytes() >= 5 && first_.readableBytes() - 5 >= first_.getInt(1);
    }
    // A message has the same framing both ways, so its bytes can go back as they come.
    ctx.write(make<Http2DataFrame>(std::move(data.content())));
    if (ends) finish(ctx, "0");
  }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }
  void userEventTriggered(ChannelHandlerContext& /*ctx*/, Message event) override {
    if (event.is<Http2ResetFrame>() && path_ == "/test/Hang") ++resets;
  }

 private:
  void begin(ChannelHandlerContext& ctx, const Http2Headers& request) {
    ++calls;
    path_ = request.path().value_or(AsciiString()).toString();
    ctx.write(make<Http2HeadersFrame>(Http2Headers().status("200").add("content-type", "application/grpc")));
    if (path_ == "/test/Counts") {
      const std::string text = fmt::format("{} {} {}", connections.load(), calls.load(), resets.load());
      ByteBuf message = ctx.alloc().buffer();
      message.writeByte(0).writeInt(static_cast<int32_t>(text.size())).writeBytes(text);
      ctx.write(make<Http2DataFrame>(std::move(message)));
      finish(ctx, "0");
    } else if (path_ != "/test/Echo" && path_ != "/test/Early" && path_ != "/test/Hang") {
      finish(ctx, "12");  // UNIMPLEMENTED.
    }
  }
  void finish(ChannelHandlerContext& ctx, std::string_view status) {
    isFinished_ = true;
    ctx.write(make<Http2HeadersFrame>(Http2Headers().add("grpc-status", status), /*endStream=*/true));
  }

  std::string path_;
  ByteBuf first_ = Unpooled::buffer();  // An Early call's message, whose length is in its second to fifth bytes.
  bool isFinished_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers the gRPC calls of grpc_test.py.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([](SocketChannel& ch) {
      ++connections;
      const auto initStream = [](Http2StreamChannel& stream) { stream.pipeline().addLast(make<CallHandler>()); };
      ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(initStream));
    });
    return transport.serve(b);
  });
}
