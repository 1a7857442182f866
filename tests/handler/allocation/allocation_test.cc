// What framing, HTTP, WebSocket and TLS take from the heap and from the buffer allocator.
#include <cstdlib>

#include "gtest/gtest.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace {

int64_t heapCalls = 0;
int64_t newCalls = 0;  // These leave out the TLS library's own.

}  // namespace

extern "C" void* __libc_memalign(size_t alignment, size_t size);
extern "C" void* aligned_alloc(size_t alignment, size_t size) { return ++heapCalls, __libc_memalign(alignment, size); }
extern "C" void* malloc(size_t size) { return aligned_alloc(alignof(max_align_t), size); }
// The standard library's operator delete frees what this gives.
// NOLINTNEXTLINE(misc-new-delete-overloads)
[[gnu::noinline]] void* operator new(size_t size) { return ++newCalls, malloc(size); }

namespace netty::test {
namespace {

class FrameEcho final : public ChannelHandler {
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { ctx.write(std::move(msg)); }
};

// Stands in for the socket, because an EmbeddedChannel's own queue allocates.
struct Sink final : ChannelHandler {
  void write(ChannelHandlerContext&, Message msg, const ChannelPromise& promise) override {
    written += msg.as<ByteBuf>()->readableBytes();
    promise.trySuccess();
  }

  int64_t written = 0;
};

int64_t heapCallsOfSecondPass(EmbeddedChannel& channel, ByteBuf& stream) {
  const int64_t unprobed = heapCalls;
  void* volatile probe = ::operator new(1);
  ::operator delete(probe);
  EXPECT_GT(heapCalls, unprobed) << "the counter does not see the heap";

  channel.freezeTime();  // Reads that end inside HTTP heads cost one timer a second.
  int64_t before = 0;
  for (int pass = 0; pass < 2; ++pass) {
    before = heapCalls;
    for (stream.readerIndex(0); stream.isReadable();) {
      channel.pipeline().fireChannelRead(stream.readBytes(std::min(3000, stream.readableBytes())));
      channel.pipeline().fireChannelReadComplete();
    }
  }
  return heapCalls - before;
}

TEST(FramingCostTest, EchoingFramesTakesNothingFromTheHeap) {
  for (const int32_t size : {64, 5000}) {
    const auto sink = make<Sink>();
    EmbeddedChannel channel(sink, make<LengthFieldBasedFrameDecoder>(1 << 20, 0, 4, 0, 4),
                            make<LengthFieldPrepender>(4), make<FrameEcho>());
    ByteBuf stream = channel.alloc().buffer();
    for (int i = 0; i < 1000; ++i) stream.writeInt(size).writeZero(size);
    EXPECT_EQ(heapCallsOfSecondPass(channel, stream), 0) << "frames of " << size;
    EXPECT_EQ(sink->written, 2 * stream.writerIndex());
  }
}

TEST(HttpCostTest, AnsweringPipelinedRequestsTakesNothingFromTheHeap) {
  const auto sink = make<Sink>();
  EmbeddedChannel channel(sink, make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(),
                          make<example::HelloHandler>());
  ByteBuf requests = channel.alloc().buffer();
  for (int i = 0; i < 1000; ++i)
    requests.writeBytes("GET /plaintext?longer=than-a-short-string HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\n\r\n");
  EXPECT_EQ(heapCallsOfSecondPass(channel, requests), 0);
  EXPECT_EQ(sink->written, 2 * 1000 * 78);
}

TEST(HttpCostTest, AnsweringABrowserTakesNothingFromTheHeap) {
  const auto sink = make<Sink>();
  EmbeddedChannel channel(sink);
  example::serveHttp1(channel.pipeline());
  ByteBuf requests = channel.alloc().buffer();
  for (int i = 0; i < 1000; ++i) {
    requests.writeBytes(
        "GET /plaintext HTTP/1.1\r\nHost: localhost:8007\r\nConnection: keep-alive\r\n"
        "sec-ch-ua: \"Chromium\";v=\"130\", \"Not?A_Brand\";v=\"99\"\r\nsec-ch-ua-mobile: ?0\r\n"
        "Upgrade-Insecure-Requests: 1\r\n"
        "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0\r\n"
        "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8\r\n"
        "Sec-Fetch-Site: none\r\nSec-Fetch-Mode: navigate\r\nAccept-Encoding: gzip, deflate, br, zstd\r\n"
        "Accept-Language: en-US,en;q=0.9\r\nCookie: session=0123456789abcdef0123456789abcdef; theme=dark\r\n\r\n");
  }
  EXPECT_EQ(heapCallsOfSecondPass(channel, requests), 0);
  EXPECT_EQ(sink->written, 2 * 1000 * 78);
}

TEST(WebSocketCostTest, EchoingMessagesTakesNothingFromTheHeap) {
  for (const int32_t size : {200, 9000}) {
    const auto sink = make<Sink>();
    EmbeddedChannel channel(sink, make<WebSocket13FrameEncoder>(false), make<WebSocket13FrameDecoder>(),
                            make<Utf8FrameValidator>(), make<WebSocketFrameAggregator>(1 << 20), make<FrameEcho>());
    ByteBuf stream = channel.alloc().buffer();
    for (int i = 0; i < 1000; ++i) stream.writeShort(0x81FE).writeShort(size).writeInt(0x61626364).writeZero(size);
    EXPECT_EQ(heapCallsOfSecondPass(channel, stream), 0) << "messages of " << size;
    EXPECT_EQ(sink->written, 2 * 1000 * (4 + size));
  }
}

TEST(TlsCostTest, EchoingRecordsTakesFromTheHeapOnlyWhatTheTlsLibraryDoes) {
  // Each record of the answer finishes two writes, as that of a response's head and body does.
  struct Echo final : ChannelHandler {
    void channelRead(ChannelHandlerContext& ctx, Message msg) override {
      ctx.write(msg.cast<ByteBuf>().readSlice(10), ctx.voidPromise());
      ctx.writeAndFlush(std::move(msg), ctx.voidPromise());
    }
  };
  TlsPair pair(clientBuilder().build(), serverBuilder().build());
  const auto sink = make<Sink>();
  ChannelPipeline& pipeline = pair.server.channel.pipeline();
  pipeline.removeLast();
  pipeline.addFirst(sink).addLast(make<Echo>());
  int64_t calls = 0, received = 0;
  for (int pass = 0; pass < 2; ++pass) {
    const int64_t unprobed = newCalls;
    pair.client.send(std::string(1 << 20, 'x'));
    ByteBuf wire = Unpooled::copiedBuffer(pair.client.takeWire());
    ASSERT_GT(newCalls, unprobed) << "the counter does not see the heap";
    received += wire.readableBytes();
    const int64_t before = newCalls;
    pipeline.fireChannelRead(std::move(wire)).fireChannelReadComplete();
    calls = newCalls - before;
  }
  EXPECT_EQ(calls, 0);
  EXPECT_EQ(sink->written, received);
}

class MeasuringAllocator final : public ByteBufAllocator {
 public:
  ByteBufAllocatorMetric metric() const override { return {}; }

  int64_t requested = 0;

 private:
  ByteBuf newBuffer(int32_t initialCapacity, int32_t maxCapacity) override {
    requested += initialCapacity;
    return defaultAllocator().buffer(initialCapacity, maxCapacity);
  }
};

TEST(FramingCostTest, ATrickleIsCopiedABoundedNumberOfTimes) {
  MeasuringAllocator allocator;
  for (const auto& [size, piece] : {std::pair(100'000, 1), std::pair(32 << 20, 4096)}) {
    EmbeddedChannel channel(make<LengthFieldBasedFrameDecoder>(64 << 20, 0, 4, 0, 4));
    channel.config().setAllocator(allocator);
    allocator.requested = 0;
    ByteBuf stream = ByteBufAllocator::defaultAllocator().buffer(4 + size).writeInt(size).writeZero(size);
    channel.writeInbound(stream.readSlice(4));
    EXPECT_EQ(allocator.requested, 0) << "the length was only declared";
    while (stream.isReadable()) channel.pipeline().fireChannelRead(stream.readSlice(piece));
    EXPECT_EQ(channel.readInbound<ByteBuf>().value().readableBytes(), size);
    EXPECT_GE(allocator.requested, size);
    EXPECT_LE(allocator.requested, 4 * size);
  }
}

}  // namespace
}  // namespace netty::test
