// The server that tests/load/run puts under load. A connection's first line names its protocol. Limits that have a
// default keep it. Each error that is not the connection's own goes to standard error.
#include <atomic>
#include <chrono>
#include <string>
#include <string_view>
#include <thread>

#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/examples/upload/upload_handler.h"
#include "netty_cpp/handler/codec/compression/brotli_decoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/zlib_decoder.h"
#include "netty_cpp/handler/codec/compression/zstd_decoder.h"
#include "netty_cpp/handler/codec/delimiter_based_frame_decoder.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/json/json_object_decoder.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_aggregators.h"
#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_aggregator.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/handler/stream/chunked_file.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/handler/traffic/channel_traffic_shaping_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/spawn.h"

using namespace netty;

namespace {

constexpr int32_t kMaxLine = 4096;
constexpr int32_t kMaxMessage = 1 << 20;

void reportAndClose(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!cause.is<SocketException>()) fmt::print(stderr, "{}\n", cause);
  ctx.close();
}

// Sends back buffers and WebSocket messages, with backpressure.
class Echo : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { ctx.write(std::move(msg)); }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { reportAndClose(ctx, cause); }
};

class Discard : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {}
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { reportAndClose(ctx, cause); }
};

// For a decoder that reports malformed input in a message of type T.
template <class T>
class DiscardUnlessFailed : public Discard {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const Throwable& cause = msg.cast<T>().decoderResult().cause()) reportAndClose(ctx, cause);
  }
};

// A decoder without a limit of its own, whose message never ends.
class Hoarder : public ByteToMessageDecoder {
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {}
};

// Sends back what it reads, and never asks whether the channel is writable.
class HeedlessEcho : public Discard {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    ctx.writeAndFlush(std::move(msg), ctx.voidPromise());
  }
};

// Blocks its thread for each message, as a call to a database would.
class SlowDiscard : public Discard {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
};

// Answers each WebSocket message with its size.
class Measure : public Discard {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    ctx.writeAndFlush(make<TextWebSocketFrame>(std::to_string(msg.as<WebSocketFrame>()->content().readableBytes())));
  }
};

// Refuses each HTTP/2 request on its headers, and reads no more of it.
class Unauthorized : public Discard {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    ctx.channel().config().setAutoRead(false);
    Http2Headers headers;
    headers.status("401");
    ctx.writeAndFlush(make<Http2HeadersFrame>(std::move(headers), /*endStream=*/true));
  }
};

Task<> writeLines(AsyncChannel<ByteBuf> channel, int32_t count) {
  for (int32_t i = 0; i < count; ++i) co_await channel.write(Unpooled::copiedBuffer("a line\n"));
  co_await channel.close();
}

struct Shared {
  Ref<SslContext> tls;
  EventExecutorGroup& pool;
  std::atomic<int64_t> accepted = 0;
};

void addHandlers(ChannelPipeline& p, std::string_view protocol, const Shared& shared) {
  if (protocol == "echo") {
    p.addLast(make<Echo>());
  } else if (protocol == "lines") {
    p.addLast(make<LineBasedFrameDecoder>(kMaxLine, /*stripDelimiter=*/false, /*failFast=*/true), make<Echo>());
  } else if (protocol == "delimited") {
    p.addLast(make<DelimiterBasedFrameDecoder>(kMaxLine, "$_"), make<Echo>());
  } else if (protocol == "frames") {
    p.addLast(make<LengthFieldBasedFrameDecoder>(kMaxMessage, 0, 4), make<Echo>());
  } else if (protocol == "varint") {
    p.addLast(make<ProtobufVarint32FrameDecoder>(), make<Echo>());
  } else if (protocol == "json") {
    p.addLast(make<JsonObjectDecoder>(), make<Discard>());
  } else if (protocol == "mqtt") {
    p.addLast(make<MqttDecoder>(), make<DiscardUnlessFailed<MqttMessage>>());
  } else if (protocol == "redis") {
    p.addLast(make<RedisDecoder>(/*decodeInlineCommands=*/true), make<RedisBulkStringAggregator>(),
              make<RedisArrayAggregator>(), make<Discard>());
  } else if (protocol == "stomp") {
    p.addLast(make<StompSubframeDecoder>(), make<StompSubframeAggregator>(kMaxMessage),
              make<DiscardUnlessFailed<StompFrame>>());
  } else if (protocol == "hoard") {
    p.addLast(make<Hoarder>(), make<Discard>());
  } else if (protocol == "zlib") {
    p.addLast(make<ZlibDecoder>(ZlibWrapper::kGzip, kMaxMessage), make<Discard>());
  } else if (protocol == "brotli") {
    p.addLast(make<BrotliDecoder>(), make<Discard>());
  } else if (protocol == "zstd") {
    p.addLast(make<ZstdDecoder>(), make<Discard>());
  } else if (protocol == "lz4") {
    // The bombs have no checksums, and one read cannot hold enough of them to pass the default limit.
    p.addLast(make<Lz4FrameDecoder>(false, DecompressionLimits{.maxAllocation = kMaxMessage}), make<Discard>());
  } else if (protocol == "snappy") {
    p.addLast(make<SnappyFrameDecoder>(false, DecompressionLimits{.maxAllocation = 65536}), make<Discard>());
  } else if (protocol == "http") {
    p.addLast(make<HttpServerCodec>(), make<HttpContentDecompressor>(), make<example::HelloHandler>());
  } else if (protocol == "aggregated") {
    p.addLast(make<HttpServerCodec>(), make<HttpObjectAggregator>(kMaxMessage), make<example::HelloHandler>());
  } else if (protocol == "form" || protocol == "form in memory") {
    // No form of the tests ends, so nothing is stored. A body of the default limit would take too long to write.
    const auto factory = protocol == "form" ? make<DefaultHttpDataFactory>() : make<DefaultHttpDataFactory>(false);
    const HttpPostDecoderConfig limits = {.maxBodySize = 80 << 20};
    p.addLast(make<HttpServerCodec>(),
              make<example::UploadHandler>(example::UploadSettings{"/nonexistent", factory, limits}));
  } else if (protocol == "websocket") {
    const WebSocketServerProtocolConfig config = {.websocketPath = "/", .decoderConfig = {.allowExtensions = true}};
    p.addLast(make<HttpServerCodec>(), make<WebSocketServerCompressionHandler>(),
              make<WebSocketServerProtocolHandler>(config), make<WebSocketFrameAggregator>(kMaxMessage), make<Echo>());
  } else if (protocol == "tls") {
    p.addLast(shared.tls->newHandler(p.channel().alloc()), make<Echo>());
  } else if (protocol == "sni") {
    p.addLast(make<SniHandler>([&shared](const std::string&) { return shared.tls; }), make<Echo>());
  } else if (protocol == "http2") {
    const auto initStream = [](Http2StreamChannel& stream) {
      stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/true),
                                make<example::HelloHandler>());
    };
    p.addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(initStream), make<Discard>());
  } else if (protocol == "unauthorized") {
    const auto initStream = [](Http2StreamChannel& stream) { stream.pipeline().addLast(make<Unauthorized>()); };
    p.addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(initStream), make<Discard>());
  } else if (protocol == "measured") {
    const WebSocketServerProtocolConfig config = {.websocketPath = "/", .decoderConfig = {.allowExtensions = true}};
    p.addLast(make<HttpServerCodec>(), make<WebSocketServerCompressionHandler>(),
              make<WebSocketServerProtocolHandler>(config), make<Measure>());
  } else if (protocol == "heedless") {
    p.addLast(make<HeedlessEcho>());
  } else if (protocol == "shaped") {
    p.addLast(make<ChannelTrafficShapingHandler>(/*writeLimit=*/1 << 20, /*readLimit=*/20 << 20), make<Echo>());
  } else if (protocol == "pooled") {
    p.addLast(shared.pool, make<SlowDiscard>());
  } else if (protocol.starts_with("coroutine ")) {
    const int32_t count = std::stoi(std::string(protocol.substr(protocol.find(' '))));
    spawn(p.channel().eventLoop(), writeLines(AsyncChannel<ByteBuf>(p.channel()), count));
  } else if (protocol.starts_with("file ")) {
    p.addLast(shared.tls->newHandler(p.channel().alloc()), make<ChunkedWriteHandler>(), make<Discard>());
    p.writeAndFlush(make<ChunkedFile>(std::string(protocol.substr(protocol.find(' ') + 1))))
        .addListener(ChannelFutureListener::kClose);
  } else if (protocol == "counts") {
    const int64_t buffers = ByteBufAllocator::defaultAllocator().metric().liveBuffers;
    p.writeAndFlush(Unpooled::copiedBuffer(fmt::format("{} {}", shared.accepted.load(), buffers)))
        .addListener(ChannelFutureListener::kClose);
  } else {
    throw IllegalArgumentException(fmt::format("'{}' is not a protocol", protocol));
  }
}

class ProtocolChooser : public ByteToMessageDecoder {
 public:
  explicit ProtocolChooser(const Shared& shared) : shared_(shared) {}

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { reportAndClose(ctx, cause); }

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    const size_t end = in.readableView().find('\n');
    if (end == std::string_view::npos) return;
    const std::string protocol(in.readableView().substr(0, end));
    in.skipBytes(static_cast<int32_t>(end) + 1);
    addHandlers(ctx.pipeline(), protocol, shared_);
    ctx.pipeline().remove(ctx);
  }

  const Shared& shared_;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Speaks the protocol that each connection's first line names.", [] {
    const SelfSignedCertificate certificate;
    DefaultEventExecutorGroup pool(1);
    Shared shared{SslContextBuilder::forServer(certificate.certificate(), certificate.privateKey()).build(), pool};
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([&shared](SocketChannel& ch) {
      ++shared.accepted;
      ch.pipeline().addLast(make<ProtocolChooser>(shared));
    });
    return transport.serve(b);
  });
}
