// One port for several protocols: the first bytes decide what the pipeline becomes. HTTP gets the http example's
// handler, and other text is echoed line by line. Either may come inside gzip, and all of that inside TLS.
#include <string_view>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/compression/zlib_codec_factory.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

constexpr int32_t kMaxLine = 4096;

void closeAfterReplies(ChannelHandlerContext& ctx) {
  ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
}

void reportAndClose(ChannelHandlerContext& ctx, const Throwable& cause) {
  fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
  ctx.flush().close();
}

// It joins its replies, because one small read of gzip can hold millions of lines, and each write costs memory.
class LineEcho : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& line) override {
    if (!replies_.isValid()) replies_ = ctx.alloc().buffer();
    if (replies_.writeBytes(line.readableSpan()).isReadable(kEnoughReplies)) writeReplies(ctx);
  }
  void channelReadComplete(ChannelHandlerContext& ctx) override {
    writeReplies(ctx);
    ctx.flush();
  }
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (!event.is<ChannelInputShutdownEvent>() && !event.is<ChannelDrainEvent>()) return;
    writeReplies(ctx);
    closeAfterReplies(ctx);
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    writeReplies(ctx);
    reportAndClose(ctx, cause);
  }

 private:
  static constexpr int32_t kEnoughReplies = 16 * 1024;

  void writeReplies(ChannelHandlerContext& ctx) {
    if (replies_.isValid()) ctx.write(std::move(replies_));
  }

  ByteBuf replies_;
};

// Consumes nothing. When it removes itself, the handlers that it has added get every byte.
class Sniffer : public ByteToMessageDecoder {
 public:
  // Each wrapper is looked for once, or a peer could nest them without end.
  Sniffer(Ref<SslContext> tls, bool allowsGzip) : tls_(std::move(tls)), allowsGzip_(allowsGzip) {}

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { reportAndClose(ctx, cause); }

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    ChannelPipeline& pipeline = ctx.pipeline();
    const std::string_view bytes = in.readableView();
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    if (tls_ && bytes.size() >= 5 && SslHandler::isEncrypted(in)) {
      pipeline.addLast(tls_->newHandler(ctx.alloc()), make<Sniffer>(nullptr, true));
    } else if (allowsGzip_ && bytes.starts_with("\x1f\x8b")) {
      pipeline.addLast(ZlibCodecFactory::newZlibEncoder(ZlibWrapper::kGzip),
                       ZlibCodecFactory::newZlibDecoder(ZlibWrapper::kGzip), make<Sniffer>(nullptr, false));
    } else if (line.size() == bytes.size() && std::ssize(line) <= kMaxLine + 1) {
      return;  // Only the end of the first line tells HTTP from other text.
    } else if (line.ends_with(" HTTP/1.1\r") || line.ends_with(" HTTP/1.0\r")) {
      example::serveHttp1(pipeline);
    } else {
      pipeline.addLast(make<LineBasedFrameDecoder>(kMaxLine, /*stripDelimiter=*/false, /*failFast=*/true),
                       make<LineEcho>());
    }
    pipeline.remove(ctx);
  }

  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override { ctx.close(); }

 private:
  const Ref<SslContext> tls_;
  const bool allowsGzip_;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Serves TLS, gzip, HTTP and lines on one port.", [] {
    Ref<SslContext> tls = example::serverSslContext();
    if (!tls) {
      const SelfSignedCertificate own;
      tls = SslContextBuilder::forServer(own.certificate(), own.privateKey()).build();
    }
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([tls](SocketChannel& ch) {
      ch.pipeline().addLast(make<Sniffer>(tls, true));
    });
    return transport.serve(b);
  });
}
