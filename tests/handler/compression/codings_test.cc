// Brotli, Zstandard, LZ4 and Snappy. The tests of zlib cover the pacing that all decoders share, and the conformance
// scenarios each fault in the framing of LZ4 and Snappy.
#include "netty_cpp/handler/codec/compression/brotli.h"
#include "netty_cpp/handler/codec/compression/brotli_decoder.h"
#include "netty_cpp/handler/codec/compression/brotli_encoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_encoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_encoder.h"
#include "netty_cpp/handler/codec/compression/zstd.h"
#include "netty_cpp/handler/codec/compression/zstd_decoder.h"
#include "netty_cpp/handler/codec/compression/zstd_encoder.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http2/delegating_decompressor_frame_listener.h"
#include "netty_cpp/handler/codec/http2/http2_connection_handler_builder.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/tests/support/raw_socket.h"

namespace netty::test {
namespace {

using namespace std::literals;
using Handler = Ref<ChannelHandler>;

constexpr int32_t kPiece = 64 * 1024;
const bool kHadBrotliBeforeMain = Brotli::isAvailable();

std::string compressed(const Handler& encoder, std::string_view text) {
  HttpProbe probe(encoder);
  const std::string start = probe.send(bytesOf(text));
  probe.close();
  return start + probe.sent();
}

std::string inflated(const Handler& decoder, std::string_view data, size_t cut = SIZE_MAX) {
  EmbeddedChannel channel(decoder);
  for (size_t at = 0; at < data.size(); at += cut) channel.writeInbound(bytesOf(data.substr(at, cut)));
  std::string text;
  while (const auto bytes = channel.readInbound<ByteBuf>()) {
    EXPECT_LE(bytes->readableBytes(), kPiece);
    text += bytes->readableView();
  }
  return text;
}

std::string faultOf(const Handler& decoder, std::string_view data) {
  return thrownBy([&] { inflated(decoder, data); });
}

struct Coding {
  std::string_view name;
  Handler (*encoder)();
  Handler (*decoder)(DecompressionLimits limits);
};

template <class Encoder, class Decoder, auto... kFirstArguments>
constexpr Coding codingOf(std::string_view name) {
  return {name, []() -> Handler { return make<Encoder>(); },
          [](DecompressionLimits limits) -> Handler { return make<Decoder>(kFirstArguments..., limits); }};
}

constexpr Coding kInHttp[] = {codingOf<BrotliEncoder, BrotliDecoder>("br"), codingOf<ZstdEncoder, ZstdDecoder>("zstd"),
                              codingOf<SnappyFrameEncoder, SnappyFrameDecoder, true>("snappy")};
constexpr Coding kLz4 = codingOf<Lz4FrameEncoder, Lz4FrameDecoder, true>("lz4");

void PrintTo(const Coding& coding, std::ostream* out) { *out << coding.name; }

class CodingTest : public testing::TestWithParam<Coding> {
 protected:
  static Handler encoder() { return GetParam().encoder(); }
  static Handler decoder(DecompressionLimits limits = {}) { return GetParam().decoder(limits); }
};

TEST_P(CodingTest, RoundTripsHoweverItIsCut) {
  for (const std::string& text :
       {""s, "x"s, std::string(1024, 'x'), std::string(kPiece, 'x'), randomBytes(3000) + std::string(200'000, 'x')}) {
    const std::string data = compressed(encoder(), text);
    EXPECT_LT(data.size(), 64 + 3000 + text.size() / 15);
    for (const size_t cut : {1, 7, 1 << 20}) EXPECT_TRUE(inflated(decoder(), data, cut) == text) << text.size();
  }
  const std::string noise = randomBytes(200'000);
  EXPECT_TRUE(inflated(decoder(), compressed(encoder(), noise), 5000) == noise);
}

TEST_P(CodingTest, EachFlushCanBeDecodedAtOnceAndEmptyReadsDoNoHarm) {
  HttpProbe sender(encoder()), receiver(decoder());
  for (const std::string word : {"one", "two"}) {
    const std::string data = sender.send(bytesOf(word));
    EXPECT_EQ(receiver.feed(data.substr(0, 1)), "");
    for (int32_t i = 0; i < 40; ++i) receiver.writeInbound(bytesOf(""));
    EXPECT_EQ(receiver.feed(data.substr(1)), "{" + word + "}");
  }
}

TEST_P(CodingTest, AWriteCannotBeCancelledOutOfTheStream) {
  HttpProbe sender(encoder());
  const ChannelPromise early = sender.newPromise();
  early.cancel();
  sender.write(bytesOf("never"), early);
  EXPECT_FALSE(sender.write(bytesOf("one")).cancel());
  EXPECT_EQ(inflated(decoder(), sender.send(bytesOf("two"))), "onetwo");
}

TEST_P(CodingTest, OtherMessagesAndRemovalKeepTheOrderAndLoseNothing) {
  EmbeddedChannel channel(encoder());
  const ChannelFuture first = channel.write(bytesOf("one"));
  channel.write(7);
  const ChannelFuture last = channel.write(bytesOf("two"));
  EXPECT_FALSE(first.isDone());
  channel.pipeline().removeFirst();
  channel.flush();
  EXPECT_TRUE(first.isSuccess() && last.isSuccess());
  std::string data(channel.readOutbound<ByteBuf>()->readableView());
  EXPECT_EQ(channel.readOutbound<int>(), 7);
  while (const auto bytes = channel.readOutbound<ByteBuf>()) data += bytes->readableView();
  EXPECT_EQ(inflated(decoder(), data), "onetwo");
}

TEST_P(CodingTest, AWriteThatIsNotSentFails) {
  EmbeddedChannel channel(encoder());
  const ChannelFuture written = channel.write(bytesOf("one"));
  channel.unsafe().close(channel.newPromise());
  channel.runPendingTasks();
  EXPECT_TRUE(written.cause());
}

TEST_P(CodingTest, ABombComesAPieceAtATimeAndStopsAtItsLimit) {
  const std::string bomb = compressed(encoder(), std::string(1 << 20, 'x'));
  EmbeddedChannel channel(decoder());
  channel.config().setAutoRead(false);
  channel.writeInbound(bytesOf(bomb));
  for (int32_t i = 0; i < 3; ++i, channel.read()) {
    EXPECT_EQ(channel.readInbound<ByteBuf>()->readableBytes(), kPiece);
    EXPECT_FALSE(channel.readInbound<ByteBuf>());
  }
  EXPECT_EQ(faultOf(decoder({.maxAllocation = 1 << 20}), bomb), "nothing");
  EXPECT_THAT(faultOf(decoder({.maxAllocation = (1 << 20) - 1}), bomb), HasSubstr("limit of 1048575"));
  EXPECT_THAT(faultOf(decoder({.maxWindowSize = 16384}), bomb), HasSubstr("limit of 16384"));
  EXPECT_THROW(decoder({.maxWindowSize = 1023}), IllegalArgumentException);
}

TEST_P(CodingTest, NothingFollowsCorruptData) {
  HttpProbe probe(decoder());
  EXPECT_EQ(probe.feed("\x11" + std::string(40, '\xff')), "[DecompressionException]");
  EXPECT_EQ(probe.feed(compressed(encoder(), "late")), "");
}

INSTANTIATE_TEST_SUITE_P(Each, CodingTest, testing::Values(kInHttp[0], kInHttp[1], kInHttp[2], kLz4),
                         testing::PrintToStringParamName());

TEST(CodingsTest, AreAvailableWithTheirTargets) {
  EXPECT_TRUE(kHadBrotliBeforeMain && Zstd::isAvailable());
  EXPECT_FALSE(Brotli::cause() || Zstd::cause());
  EXPECT_THROW(StandardCompressionOptions::brotli(12, 22, BrotliMode::kFont), IllegalArgumentException);
  EXPECT_THROW(make<ZstdEncoder>(23), IllegalArgumentException);
  EXPECT_THROW(make<Lz4FrameEncoder>(false, 63), IllegalArgumentException);
}

TEST(CodingsTest, ChecksumsAreCheckedByDefault) {
  const auto spoiled = [](const Handler& encoder) {
    std::string data = compressed(encoder, "hello");
    data[data.find("hello")] = 'j';
    return data;
  };
  EXPECT_THAT(faultOf(make<ZstdDecoder>(), spoiled(make<ZstdEncoder>())), HasSubstr("checksum"));
  EXPECT_THAT(faultOf(make<Lz4FrameDecoder>(), spoiled(make<Lz4FrameEncoder>())), HasSubstr("checksum"));
  EXPECT_THAT(faultOf(make<SnappyFrameDecoder>(), spoiled(make<SnappyFrameEncoder>())), HasSubstr("checksum"));
  EXPECT_EQ(inflated(make<Lz4FrameDecoder>(false), spoiled(make<Lz4FrameEncoder>())), "jello");
}

TEST(CodingsTest, SmallWritesShareABlockAndALargeOneMayBeRefused) {
  HttpProbe sender(make<ZstdEncoder>(/*blockSize=*/1000, /*maxEncodeSize=*/2000));
  for (int32_t i = 0; i < 249; ++i) sender.write(bytesOf("abcd"), sender.voidPromise());
  const std::string data = sender.send(bytesOf("abcdefgh"));
  EXPECT_LT(data.size(), 64);
  EXPECT_THROW(sender.send(bytesOf(std::string(2000, 'x'))), CompressionException);
  EXPECT_EQ(inflated(make<ZstdDecoder>(), data + sender.send(bytesOf("!"))), repeat("abcd", 250) + "efgh!");
}

TEST(CodingsTest, BrotliKnowsEachWindowAndEndsWhenItIsRemoved) {
  for (int32_t bits = 11; bits <= 24; ++bits) {
    const std::string data = compressed(make<BrotliEncoder>(BrotliOptions(5, bits, BrotliMode::kGeneric)), "hi");
    EXPECT_EQ(inflated(kInHttp[0].decoder({.maxWindowSize = 1 << bits}), data + "ignored"), "hi");
    EXPECT_THAT(faultOf(kInHttp[0].decoder({.maxWindowSize = (1 << bits) - 1}), data), HasSubstr("window")) << bits;
  }
  const auto encoder = make<BrotliEncoder>();
  const auto decoder = make<BrotliDecoder>();
  HttpProbe sender(encoder), receiver(decoder);
  receiver.feed(sender.send(bytesOf("hi")));
  EXPECT_FALSE(decoder->isClosed());
  sender.pipeline().remove(encoder);
  receiver.feed(sender.sent());
  EXPECT_TRUE(decoder->isClosed());
}

TEST(CodingsTest, ZstandardSkipsWhatItMayAndRefusesHugeWindowsAndOldFormats) {
  const std::string hi = compressed(make<ZstdEncoder>(), "hi");
  const std::string aroundSkippable = hi + "\x5a\x2a\x4d\x18\x02\0\0\0--"s + hi;
  for (const size_t cut : {1, 100}) EXPECT_EQ(inflated(make<ZstdDecoder>(), aroundSkippable, cut), "hihi");
  EXPECT_EQ(faultOf(make<ZstdDecoder>(), "\x28\xb5\x2f\xfd\0\x70"s), "nothing");
  EXPECT_THAT(faultOf(make<ZstdDecoder>(), "\x28\xb5\x2f\xfd\0\x71"s), HasSubstr("limit of 16777216"));
  EXPECT_THAT(faultOf(make<ZstdDecoder>(), hi + "\x27\xb5\x2f\xfd\0\x88"s), HasSubstr("not a Zstandard frame"));
}

TEST(CodingsTest, ALargeLz4BlockComesInPieces) {
  const std::string text = randomBytes(300'000) + std::string(1 << 20, 'x');
  const std::string data = compressed(make<Lz4FrameEncoder>(/*highCompressor=*/true, 1 << 20), text);
  EXPECT_TRUE(inflated(make<Lz4FrameDecoder>(), data, 50'000) == text);
}

std::string putOf(std::string_view coding, const std::string& body) {
  return fmt::format("PUT / HTTP/1.1\r\nContent-Encoding: {}\r\nContent-Length: {}\r\n\r\n{}", coding, body.size(),
                     body);
}

TEST(HttpCodingsTest, BodiesAreInflatedUnlessTheyAreCutShortOrTooLarge) {
  for (const Coding& coding : kInHttp) {
    const auto outcomeOf = [&](const std::string& body) {
      return HttpProbe(make<HttpServerCodec>(), make<HttpContentDecompressor>(false, 5)).feed(putOf(coding.name, body));
    };
    const std::string body = compressed(coding.encoder(), "hello");
    EXPECT_EQ(outcomeOf(body), "<PUT / HTTP/1.1|transfer-encoding: chunked>hello$");
    EXPECT_THAT(outcomeOf(body.substr(0, body.size() - 1)), EndsWith("[DecompressionException]"));
    EXPECT_THAT(outcomeOf(compressed(coding.encoder(), "hello!")), EndsWith("[DecompressionException]"));
  }
}

TEST(HttpCodingsTest, ResponsesAreCompressedWholeOrAsTheyCome) {
  for (const Coding& coding : kInHttp) {
    HttpProbe server(make<HttpServerCodec>(), make<HttpContentCompressor>());
    HttpProbe client(make<HttpClientCodec>(), make<HttpContentDecompressor>());
    const auto request = requestOf(HttpMethod::kGet);
    request->headers().add("Accept-Encoding", "gzip, " + std::string(coding.name));
    for (int32_t i = 0; i < 3; ++i) server.feed(client.send(request));
    const std::string whole = server.send(responseOf("hello"));
    EXPECT_THAT(whole, HasSubstr(fmt::format("content-encoding: {}\r\n", coding.name)));
    EXPECT_THAT(client.feed(whole), EndsWith(">hello$"));
    for (const std::string text : {"piece", ""}) {
      client.feed(server.send(chunkedHead()));
      EXPECT_EQ(client.feed(server.send(make<DefaultHttpContent>(bytesOf(text)))), text);
      EXPECT_EQ(client.feed(server.send(make<DefaultLastHttpContent>())), "$");
    }
  }
}

TEST(HttpCodingsTest, TheHighestWeightWinsAmongTheCodingsInUse) {
  const auto choice = [](std::string_view accepted, const std::vector<CompressionOptions>& codings = {}) {
    EmbeddedChannel server(make<HttpContentCompressor>(0, codings));
    const auto request = requestOf(HttpMethod::kGet);
    request->headers().add("Accept-Encoding", accepted);
    server.writeInbound(request);
    server.writeOutbound(responseOf("hello"));
    return std::string(server.readOutbound<HttpResponse>()->headers().get("Content-Encoding", "none"));
  };
  EXPECT_EQ(choice("gzip, deflate, BR, zstd"), "br");
  EXPECT_EQ(choice("br;q=0.5, gzip"), "gzip");
  EXPECT_EQ(choice("br;q=0, *"), "zstd");
  EXPECT_EQ(choice("brotli, zstd;q=0"), "none");
  EXPECT_EQ(choice("br, gzip;q=0.5", {StandardCompressionOptions::zstd(), StandardCompressionOptions::gzip()}), "gzip");
}

TEST(HttpCodingsTest, Http2InflatesThemToo) {
  struct Listener final : Http2EventAdapter {
    int32_t onDataRead(ChannelHandlerContext&, int32_t, ByteBuf& data, int32_t, bool) override {
      text += data.readableView();
      return data.readableBytes();
    }
    std::string text;
  };
  for (const Coding& coding : kInHttp) {
    const auto listener = make<Listener>();
    const Ref<Http2ConnectionHandler> handler = Http2ConnectionHandlerBuilder().frameListener(listener).build();
    handler->decoder().frameListener(make<DelegatingDecompressorFrameListener>(handler->connection(), listener));
    const std::string head = field(":method", "PUT") + field(":scheme", "http") + field(":path", "/") +
                             field(":authority", "h") + field("content-encoding", coding.name);
    EmbeddedChannel server(handler);
    server.writeInbound(bytesOf("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(kSettings, 0, 0) +
                                frame(kHeaders, kEndHeaders, 1, head) +
                                frame(kData, kEndStream, 1, compressed(coding.encoder(), "hello"))));
    EXPECT_EQ(listener->text, "hello");
  }
}

TEST(HttpCodingsTest, TheStreamsOfAConnectionShareALimitOnWindows) {
  // Each body may have filled a window of 16 MiB, and stays open because nobody reads more than its first piece.
  const std::string bomb =
      compressed(make<BrotliEncoder>(BrotliOptions(2, 24, BrotliMode::kGeneric)), std::string(1 << 20, 'x'));
  struct Counter final : ChannelInboundHandlerAdapter {
    bool isSharable() const override { return true; }
    void channelRead(ChannelHandlerContext& ctx, Message msg) override {
      if (msg.is<HttpContent>()) ctx.channel().config().setAutoRead(false);
    }
    void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
      faults.emplace_back(cause.what());
      ctx.close();
    }
    std::vector<std::string> faults;
  };
  const auto counter = make<Counter>();
  EmbeddedChannel server(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>([&](Channel& stream) {
                           stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(true),
                                                     make<HttpContentDecompressor>(), counter);
                         }));
  server.writeInbound(bytesOf("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(kSettings, 0, 0)));
  const std::string head = field(":method", "PUT") + field(":scheme", "http") + field(":path", "/") +
                           field(":authority", "h") + field("content-encoding", "br");
  for (int32_t id = 1; id <= 17; id += 2) {
    EXPECT_EQ(counter->faults.size(), 0) << id;
    server.writeInbound(bytesOf(frame(kHeaders, kEndHeaders, id, head) + frame(kData, 0, id, bomb)));
  }
  EXPECT_EQ(counter->faults,
            std::vector<std::string>{
                "the windows of the connection's compressed bodies are over the limit of 134217728 bytes"});
}

}  // namespace
}  // namespace netty::test
