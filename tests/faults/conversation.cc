#include "netty_cpp/tests/faults/conversation.h"

#include <algorithm>

#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/compression/zlib_decoder.h"
#include "netty_cpp/handler/codec/compression/zlib_encoder.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/handler/codec/websocket/binary_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/handler/flow/flow_control_handler.h"
#include "netty_cpp/handler/flush/flush_consolidation_handler.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/handler/timeout/idle_state_handler.h"
#include "netty_cpp/handler/timeout/write_timeout_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"

namespace netty::test {
namespace {

using Context = ChannelHandlerContext;

constexpr int32_t kMaxMessage = 1 << 16;

Ref<SslHandler> newSslHandler(Side side) {
  static const Ref<SslContext> client = clientBuilder().build(), server = serverBuilder().build();
  return handlerOf(side == Side::kClient ? client : server);
}

const ByteBuf* payloadOf(const Message& msg) {
  if (const auto* http = msg.as<FullHttpMessage>()) return &http->content();
  if (const auto* frame = msg.as<BinaryWebSocketFrame>()) return &frame->content();
  if (const auto* packet = msg.as<DatagramPacket>()) return &packet->content();
  return msg.as<ByteBuf>();
}

}  // namespace

class Conversation::Application final : public ChannelInboundHandlerAdapter {
 public:
  Application(Conversation& conversation, Side side, bool sends) : talk_(conversation), side_(side), sends_(sends) {}

  void channelActive(Context& ctx) override {
    if (talk_.protocol_ != Protocol::kWebSocket) begin(ctx);
  }
  void userEventTriggered(Context& ctx, Message event) override {
    using State = WebSocketClientProtocolHandler::ClientHandshakeStateEvent;
    if (const auto* state = event.as<State>(); state != nullptr && *state == State::kHandshakeComplete) begin(ctx);
  }
  void channelRead(Context& ctx, Message msg) override {
    const ByteBuf* payload = payloadOf(msg);
    if (payload == nullptr) return;
    talk_.checkArrival(payload->readableView(), side_);
    if (side_ == Side::kClient) return;
    Message echo = talk_.wrap(payload->readableView(), side_);
    if (const auto* packet = msg.as<DatagramPacket>()) echo = make<DatagramPacket>(payload->copy(), packet->sender());
    talk_.hooks_.watch("echo", talk_.dice_.oneIn(2) ? ctx.write(std::move(echo)) : ctx.writeAndFlush(std::move(echo)));
  }
  void channelReadComplete(Context& ctx) override { ctx.flush(); }
  void exceptionCaught(Context&, const Throwable& cause) override {
    EXPECT_TRUE(!talk_.intact_ || talk_.stopped_) << cause;
    Ledger::inspect(cause);
  }
  void handlerRemoved(Context& ctx) override {
    if (talk_.client_ == &ctx) talk_.client_ = nullptr;
  }

 private:
  void begin(Context& ctx) {
    if (!sends_) return;
    talk_.client_ = &ctx;
    talk_.sendUnsent(true);
  }

  Conversation& talk_;
  const Side side_;
  const bool sends_;
  const Ref<ReferenceCounted> token_ = talk_.ledger_.token();
};

Conversation::Conversation(Protocol protocol, bool tls, bool intact, Dice& dice, Ledger& ledger, Hooks& hooks)
    : protocol_(protocol), tls_(tls), intact_(intact), dice_(dice), ledger_(ledger), hooks_(hooks) {}

void Conversation::add(ChannelPipeline& pipeline, const Ref<ChannelHandler>& handler) {
  pipeline.addLast(handler);
  hooks_.fillGap(pipeline);
}

void Conversation::setUp(Channel& channel, Side side) {
  ledger_.adopt(channel);
  if (dice_.oneIn(2)) channel.config().setWriteBufferWaterMark(WriteBufferWaterMark(100, 200));
  if (!intact_ && dice_.oneIn(4)) channel.config().setOption(ChannelOption::kAllowHalfClosure, true);
  if (!intact_ && dice_.oneIn(8)) channel.config().setOption(ChannelOption::kMaxPendingWriteBytes, 2000);
  ChannelPipeline& pipeline = channel.pipeline();
  hooks_.fillGap(pipeline);
  if (protocol_ != Protocol::kDatagrams) addByteHandlers(pipeline);
  if (tls_) add(pipeline, newSslHandler(side));
  addProtocol(pipeline, side);
  pipeline.addLast(make<Application>(*this, side, side == Side::kClient));
}

void Conversation::addByteHandlers(ChannelPipeline& pipeline) {
  if (dice_.oneIn(8)) add(pipeline, make<FlushConsolidationHandler>(4, dice_.oneIn(2)));
  if (dice_.oneIn(8)) add(pipeline, make<FlowControlHandler>());
  if (dice_.oneIn(8)) add(pipeline, make<ChunkedWriteHandler>());
  if (dice_.oneIn(8)) add(pipeline, make<IdleStateHandler>(60, 60, 60));
  if (dice_.oneIn(8)) add(pipeline, make<WriteTimeoutHandler>(60));
}

void Conversation::addProtocol(ChannelPipeline& pipeline, Side side) {
  const bool isServer = side == Side::kServer;
  if (protocol_ == Protocol::kFrames) {
    if (compressed_) add(pipeline, make<ZlibDecoder>());
    if (compressed_) add(pipeline, make<ZlibEncoder>());
    add(pipeline, make<LengthFieldBasedFrameDecoder>(kMaxMessage, 0, 4, 0, 4));
    add(pipeline, make<LengthFieldPrepender>(4));
  } else if (protocol_ == Protocol::kHttp2) {
    add(pipeline, (isServer ? Http2FrameCodecBuilder::forServer() : Http2FrameCodecBuilder::forClient()).build());
    add(pipeline, make<Http2MultiplexHandler>([this](Channel& stream) { setUpStream(stream, Side::kServer); }));
  } else if (protocol_ == Protocol::kHttp && isServer) {
    add(pipeline, make<HttpServerCodec>());
    if (compressed_) add(pipeline, make<HttpContentCompressor>());
    add(pipeline, make<HttpServerKeepAliveHandler>());
    add(pipeline, make<HttpObjectAggregator>(kMaxMessage));
  } else if (protocol_ == Protocol::kHttp) {
    add(pipeline, make<HttpClientCodec>());
    if (compressed_) add(pipeline, make<HttpContentDecompressor>());
    add(pipeline, make<HttpObjectAggregator>(kMaxMessage));
  } else if (protocol_ == Protocol::kWebSocket && isServer) {
    add(pipeline, make<HttpServerCodec>());
    add(pipeline, make<HttpObjectAggregator>(kMaxMessage));
    if (compressed_) add(pipeline, make<WebSocketServerCompressionHandler>());
    add(pipeline, make<WebSocketServerProtocolHandler>("/", "", compressed_));
    add(pipeline, make<WebSocketFrameAggregator>(kMaxMessage));
  } else if (protocol_ == Protocol::kWebSocket) {
    add(pipeline, make<HttpClientCodec>());
    if (compressed_) add(pipeline, make<WebSocketClientCompressionHandler>());
    add(pipeline, make<WebSocketClientProtocolHandler>(WebSocketClientProtocolConfig{.webSocketUri = "ws://localhost/",
                                                                                     .allowExtensions = compressed_}));
    add(pipeline, make<WebSocketFrameAggregator>(kMaxMessage));
  }
}

void Conversation::setUpStream(Channel& stream, Side side) {
  ledger_.adopt(stream);
  hooks_.fillGap(stream.pipeline());
  add(stream.pipeline(), make<Http2StreamFrameToHttpObjectCodec>(side == Side::kServer));
  add(stream.pipeline(), make<HttpObjectAggregator>(kMaxMessage));
  stream.pipeline().addLast(make<Application>(*this, side, false));
}

Message Conversation::wrap(std::string_view text, Side side) const {
  ByteBuf payload = ByteBufAllocator::defaultAllocator().buffer(static_cast<int32_t>(text.size()));
  payload.writeBytes(text);
  if (protocol_ == Protocol::kFrames || protocol_ == Protocol::kDatagrams) return payload;
  if (protocol_ == Protocol::kWebSocket) return make<BinaryWebSocketFrame>(std::move(payload));
  const auto framed = [&](auto message) -> Message {
    message->headers().add("host", "localhost").add("accept-encoding", "gzip");
    message->headers().add("content-length", std::to_string(text.size()));
    return message;
  };
  return side == Side::kClient
             ? framed(make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPost, "/", std::move(payload)))
             : framed(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk, std::move(payload)));
}

void Conversation::send(bool flush) {
  if (stopped_) return;
  ++unsent_;
  sendUnsent(flush);
}

void Conversation::sendUnsent(bool flush) {
  while (client_ != nullptr && unsent_ > 0) {
    --unsent_;
    // Over one TLS record, one HTTP chunk and one HTTP/2 frame, but few datagrams that large fit a socket's buffer.
    const int32_t largest = protocol_ == Protocol::kDatagrams ? 1500 : 17'000;
    const std::string text = fmt::format("{}:{:.>{}}", sent_.size(), "", dice_.among({1, 9, 9, 9, 200, 1500, largest}));
    sent_.push_back(text);
    arrivals_.push_back(0);
    const Ref<Context> client = *client_;
    if (protocol_ == Protocol::kHttp2) {
      sendOnNewStream(client->channel(), text);
    } else {
      Message msg = wrap(text, Side::kClient);
      hooks_.watch("send", flush ? client->writeAndFlush(std::move(msg)) : client->write(std::move(msg)));
    }
  }
}

void Conversation::sendOnNewStream(Channel& connection, const std::string& text) {
  const auto init = [this](Channel& stream) { setUpStream(stream, Side::kClient); };
  Http2StreamChannelBootstrap(connection)
      .handler(init)
      .open()
      .addListener([this, text, token = ledger_.token()](const Future<Ref<Http2StreamChannel>>& opened) {
        Ledger::inspect(opened.cause());
        if (opened.isSuccess()) hooks_.watch("request", opened.get()->writeAndFlush(wrap(text, Side::kClient)));
      });
}

void Conversation::checkArrival(std::string_view text, Side side) {
  if (side == Side::kClient) ++echoed_;
  if (!intact_) return;
  const auto index = static_cast<size_t>(std::ranges::find(sent_, text) - sent_.begin());
  ASSERT_LT(index, sent_.size()) << "a message was changed: " << text.substr(0, 60);
  EXPECT_EQ(++arrivals_[index], side == Side::kServer ? 1 : 2) << "message " << index << " came twice";
  if (protocol_ != Protocol::kHttp2 && index > 0) {
    EXPECT_GE(arrivals_[index - 1], arrivals_[index]) << "message " << index << " overtook another";
  }
}

}  // namespace netty::test
