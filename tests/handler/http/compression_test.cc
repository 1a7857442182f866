#include <fstream>
#include <functional>
#include <map>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/handler/codec/compression/brotli.h"
#include "netty_cpp/handler/codec/compression/zlib_codec_factory.h"
#include "netty_cpp/handler/codec/compression/zstd.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/tests/support/raw_socket.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty::test {
namespace {

using namespace std::literals;
using enum ZlibWrapper;

// From Python's gzip.compress(b"hello", mtime=0).
const std::string kGzippedHello =
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xcb\x48\xcd\xc9\xc9\x07\x00\x86\xa6\x10\x36\x05\x00\x00\x00"s;

std::string compressed(const Ref<ZlibEncoder>& encoder, std::string_view text) {
  HttpProbe probe(encoder);
  const std::string start = probe.send(bytesOf(text));
  probe.close();
  return start + probe.sent();
}

std::string inflated(const Ref<ZlibDecoder>& decoder, std::string_view data, size_t piece = SIZE_MAX) {
  EmbeddedChannel channel(decoder);
  for (size_t at = 0; at < data.size(); at += piece) channel.writeInbound(bytesOf(data.substr(at, piece)));
  std::string text;
  while (const auto bytes = channel.readInbound<ByteBuf>()) text += bytes->readableView();
  return text;
}

TEST(ZlibTest, EveryWrapperRoundTripsHoweverItIsCut) {
  for (const auto& [written, read] :
       {std::pair(kZlib, kZlib), {kGzip, kGzip}, {kNone, kNone}, {kZlib, kZlibOrNone}, {kNone, kZlibOrNone}}) {
    for (const std::string& text : {""s, std::string(1024, 'x'), randomBytes(3000) + std::string(100'000, 'x')}) {
      const std::string data = compressed(ZlibCodecFactory::newZlibEncoder(written), text);
      for (const size_t piece : {1, 1 << 20}) {
        const Ref<ZlibDecoder> decoder = ZlibCodecFactory::newZlibDecoder(read);
        EXPECT_TRUE(inflated(decoder, data, piece) == text);
        EXPECT_TRUE(decoder->isClosed());
      }
    }
  }
}

TEST(ZlibTest, EachWriteCanBeDecodedAtOnceAndClosingTheStreamKeepsTheChannel) {
  const auto encoder = make<ZlibEncoder>(kGzip);
  HttpProbe sender(encoder), receiver(make<ZlibDecoder>(kGzip));
  EXPECT_EQ(receiver.feed(sender.send(bytesOf("one"))), "{one}");
  EXPECT_TRUE(encoder->close().isSuccess());
  EXPECT_EQ(receiver.feed(sender.sent() + "ignored"), "");
  EXPECT_TRUE(receiver.pipeline().get<ZlibDecoder>()->isClosed());
  EXPECT_EQ(sender.send(bytesOf("plain")), "plain");
}

TEST(ZlibTest, ClosingWaitsTenSecondsForAPeerThatTakesNothing) {
  class Stalled final : public ChannelOutboundHandlerAdapter {
    void flush(ChannelHandlerContext& ctx) override {}
  };
  EmbeddedChannel channel(make<Stalled>(), make<ZlibEncoder>());
  channel.freezeTime();
  const ChannelFuture closed = channel.pipeline().close();
  for (const bool expected : {false, true}) {
    channel.advanceTimeBy(5s);
    channel.runPendingTasks();
    EXPECT_EQ(closed.isSuccess(), expected);
  }
}

TEST(ZlibTest, ReadsConcatenatedGzipAndDictionaries) {
  EXPECT_EQ(inflated(make<ZlibDecoder>(kGzip), kGzippedHello + kGzippedHello), "hello");
  for (const size_t piece : {1, 100})
    EXPECT_EQ(inflated(make<ZlibDecoder>(kGzip, true), kGzippedHello + kGzippedHello, piece), "hellohello");
  const std::string data = compressed(make<ZlibEncoder>(9, "hello world"), "hello hello");
  EXPECT_EQ(inflated(make<ZlibDecoder>("hello world"), data), "hello hello");
  EXPECT_THROW(inflated(make<ZlibDecoder>(), data), DecompressionException);
}

TEST(ZlibTest, RefusesCorruptDataAndBadSettings) {
  std::string data = kGzippedHello;
  data[data.size() - 5] ^= 1;
  HttpProbe probe(make<ZlibDecoder>(kGzip));
  EXPECT_EQ(probe.feed(data), "[DecompressionException]");
  EXPECT_EQ(probe.feed(kGzippedHello), "");
  EXPECT_THROW(make<ZlibEncoder>(10), IllegalArgumentException);
  EXPECT_THROW(make<ZlibEncoder>(kZlibOrNone), IllegalArgumentException);
  EXPECT_THROW(make<HttpContentCompressor>(6, 16), IllegalArgumentException);
}

TEST(ZlibTest, AProgramWithoutTheOtherCodingsIsToldTheirTargets) {
  EXPECT_FALSE(Brotli::isAvailable() || Zstd::isAvailable());
  EXPECT_THAT(thrownBy(Brotli::ensureAvailability), EndsWith("depend on //handler/codec/compression:brotli"));
  EXPECT_THAT(thrownBy([] { StandardCompressionOptions::zstd(); }), EndsWith("compression:zstd"));
}

std::string encodedPut(const std::string& coding, const std::string& body) {
  return "PUT / HTTP/1.1\r\nContent-Encoding: " + coding + "\r\nContent-Length: " + std::to_string(body.size()) +
         "\r\n\r\n" + body;
}

constexpr int32_t kPiece = 64 * 1024;

std::string gzipped(size_t size) { return compressed(make<ZlibEncoder>(kGzip), std::string(size, 'x')); }

// Notes the pieces that it is given, and then runs the hook.
struct Sink final : ChannelInboundHandlerAdapter {
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const auto* content = msg.as<HttpContent>();
    const ByteBuf* bytes = content != nullptr ? &content->content() : msg.as<ByteBuf>();
    if (bytes == nullptr) return void(ctx.read());
    total += bytes->readableBytes();
    largest = std::max(largest, bytes->readableBytes());
    mostInATurn = std::max(mostInATurn, inTurn[internal::currentTurn] += bytes->readableBytes());
    if (onPiece) onPiece(ctx);
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override { totalAtEnd = total; }
  void channelInactive(ChannelHandlerContext& ctx) override { totalAtEnd = total; }

  std::function<void(ChannelHandlerContext&)> onPiece;
  std::map<uint32_t, int64_t> inTurn;
  int64_t total = 0, totalAtEnd = -1, mostInATurn = 0;
  int32_t largest = 0;
};

// Its parameter says whether the bytes are the body of an HTTP request.
class DecompressionTest : public testing::TestWithParam<bool> {
 protected:
  static constexpr int64_t kSize = 40 * kPiece + 1;

  DecompressionTest() {
    if (GetParam()) channel.pipeline().addLast(make<HttpServerCodec>());
    channel.pipeline().addLast(decoder, sink);
  }
  void feed() { channel.writeInbound(bytesOf(GetParam() ? encodedPut("gzip", gzipped(kSize)) : gzipped(kSize))); }
  void feedAndStopAfterOnePiece() {
    sink->onPiece = [](ChannelHandlerContext& ctx) { ctx.channel().config().setAutoRead(false); };
    feed();
    ASSERT_EQ(sink->total, kPiece);
  }

  const Ref<ChannelHandler> decoder =
      GetParam() ? Ref<ChannelHandler>(make<HttpContentDecompressor>()) : Ref<ChannelHandler>(make<ZlibDecoder>(kGzip));
  const Ref<Sink> sink = make<Sink>();
  EmbeddedChannel channel;
};

INSTANTIATE_TEST_SUITE_P(ZlibAndHttp, DecompressionTest, testing::Bool());

TEST_P(DecompressionTest, PiecesAndTurnsAreBounded) {
  feed();
  EXPECT_EQ(sink->total, kSize);
  EXPECT_EQ(sink->largest, kPiece);
  EXPECT_LE(sink->mostInATurn, TurnBudget::kBytesPerTurn + kPiece);
  EXPECT_TRUE(channel.channel().isAutoReading());
}

TEST_P(DecompressionTest, WithAutoReadOffEachReadGivesOnePiece) {
  feedAndStopAfterOnePiece();
  for (int64_t reads = 1; reads <= 40; ++reads) {
    EXPECT_TRUE(channel.channel().isReadPaused());
    channel.read();
    ASSERT_EQ(sink->total, std::min(kSize, (reads + 1) * kPiece));
  }
  EXPECT_FALSE(channel.channel().isReadPaused());
}

TEST_P(DecompressionTest, StopsForALaterHandlersPause) {
  for (const bool autoRead : {true, false}) {
    channel.config().setAutoRead(autoRead);
    sink->total = 0;
    ReadPause pause;
    sink->onPiece = [&](ChannelHandlerContext& ctx) {
      ctx.read();
      if (sink->total == 2 * kPiece) pause = ctx.pauseReading();
    };
    if (!GetParam()) channel.pipeline().replace(*channel.pipeline().firstContext(), "", make<ZlibDecoder>(kGzip));
    feed();
    EXPECT_EQ(sink->total, 2 * kPiece);
    pause.release();
    channel.runPendingTasks();
    EXPECT_EQ(sink->total, kSize);
    sink->onPiece = nullptr;
  }
}

TEST_P(DecompressionTest, TheEndOfTheInputWaitsForWhatIsHeld) {
  feedAndStopAfterOnePiece();
  channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  sink->onPiece = nullptr;
  channel.config().setAutoRead(true);
  channel.runPendingTasks();
  EXPECT_EQ(sink->totalAtEnd, kSize);
}

TEST_P(DecompressionTest, WhatIsHeldComesBeforeChannelInactive) {
  feedAndStopAfterOnePiece();
  channel.close();
  EXPECT_EQ(sink->totalAtEnd, kSize);
  EXPECT_EQ(sink->largest, kPiece);
  EXPECT_LE(sink->mostInATurn, TurnBudget::kBytesPerTurn + kPiece);
  EXPECT_TRUE(channel.pipeline().names().empty());
}

TEST_P(DecompressionTest, RemovingTheHandlerInsideAReadLosesNothing) {
  sink->onPiece = [&](ChannelHandlerContext& ctx) { ctx.pipeline().removeIfExists(decoder); };
  feed();
  EXPECT_EQ(sink->total, kSize);
  EXPECT_FALSE(channel.channel().isReadPaused());
}

TEST(ZlibTest, AsHalfOfACombinedHandlerItStillHearsOfReads) {
  const auto sink = make<Sink>();
  EmbeddedChannel channel(
      make<CombinedChannelDuplexHandler<ZlibDecoder, ZlibEncoder>>(make<ZlibDecoder>(kGzip), make<ZlibEncoder>()),
      sink);
  channel.config().setAutoRead(false);
  channel.writeInbound(bytesOf(gzipped(3 * kPiece)));
  channel.read();
  EXPECT_EQ(sink->total, 2 * kPiece);
}

TEST(HttpDecompressorTest, AnAggregatorGetsAWholeBodyForOneRead) {
  const auto sink = make<Sink>();
  EmbeddedChannel channel(make<HttpServerCodec>(), make<HttpContentDecompressor>(), make<HttpObjectAggregator>(1 << 20),
                          sink);
  channel.config().setAutoRead(false);
  channel.writeInbound(bytesOf(encodedPut("gzip", gzipped(1 << 20))));
  EXPECT_EQ(sink->largest, 1 << 20);
}

TEST(HttpDecompressorTest, AWholeMessageIsInflatedOverSeveralTurnsAndKeepsItsPlace) {
  constexpr int32_t kSize = 4 << 20;
  HttpProbe server(make<HttpServerCodec>(), make<HttpObjectAggregator>(kSize), make<HttpContentDecompressor>());
  const uint32_t before = internal::currentTurn;
  EXPECT_TRUE(server.feed(encodedPut("gzip", gzipped(kSize)) + kGet) == "<PUT / HTTP/1.1|content-length: 4194304>" +
                                                                            std::string(kSize, 'x') +
                                                                            "$<GET / HTTP/1.1|content-length: 0>$");
  EXPECT_GE(internal::currentTurn - before, kSize / (TurnBudget::kBytesPerTurn + kPiece));
}

TEST(ZlibTest, TheInflatedSizeIsLimited) {
  EXPECT_EQ(inflated(make<ZlibDecoder>(kGzip, 5), kGzippedHello), "hello");
  EXPECT_THROW(inflated(make<ZlibDecoder>(kGzip, 4), kGzippedHello), DecompressionException);
  const std::string sixtyFourMib = repeat(compressed(make<ZlibEncoder>(kGzip), std::string(1 << 20, 'x')), 64);
  EXPECT_EQ(inflated(ZlibCodecFactory::newZlibDecoder(kGzip), sixtyFourMib).size(), 64 << 20);
  EXPECT_THROW(inflated(ZlibCodecFactory::newZlibDecoder(kGzip), sixtyFourMib + kGzippedHello), DecompressionException);
  EmbeddedChannel server(make<HttpServerCodec>(), make<HttpContentDecompressor>());
  EXPECT_THROW(server.writeInbound(bytesOf(encodedPut("gzip", sixtyFourMib + kGzippedHello))), DecompressionException);
}

TEST(HttpDecompressorTest, InflatesWhatItKnowsUpToALimitForEachMessage) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpContentDecompressor>(false, 5));
  const std::string seen = "<PUT / HTTP/1.1|transfer-encoding: chunked>hello";
  EXPECT_EQ(server.feed(encodedPut("GZIP", kGzippedHello), 1), seen + "$");
  for (const ZlibWrapper wrapper : {kZlib, kNone}) {
    EXPECT_EQ(server.feed(encodedPut("deflate", compressed(make<ZlibEncoder>(wrapper), "hello"))), seen + "$");
  }
  EXPECT_EQ(server.feed(encodedPut("gzip", "")), "<PUT / HTTP/1.1|transfer-encoding: chunked>$");
  EXPECT_EQ(server.feed(encodedPut("br", "?")), "<PUT / HTTP/1.1|Content-Encoding: br|Content-Length: 1>?$");
  EXPECT_EQ(server.feed(encodedPut("gzip", kGzippedHello + kGzippedHello) + kGet, 1),
            seen + "[DecompressionException]");
}

TEST(HttpDecompressorTest, AWholeMessageStaysWholeAndOneCutShortIsAnError) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpObjectAggregator>(100), make<HttpContentDecompressor>());
  EXPECT_EQ(server.feed(encodedPut("gzip", kGzippedHello)), "<PUT / HTTP/1.1|content-length: 5>hello$");
  EXPECT_EQ(server.feed(encodedPut("gzip", kGzippedHello.substr(0, kGzippedHello.size() - 1))),
            "[DecompressionException]");
}

TEST(HttpDecompressorTest, PaddingMayFollowAGzipBody) {
  for (const std::string& padding : {"\n"s, "\r\n"s, std::string(4, '\0'), std::string(100'000, '\0')}) {
    for (const size_t piece : {1, 1 << 20}) {
      HttpProbe client(make<HttpClientCodec>(), make<HttpContentDecompressor>());
      const std::string body = kGzippedHello + padding;
      EXPECT_THAT(client.feed("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: " +
                                  std::to_string(body.size()) + "\r\n\r\n" + body,
                              padding.size() > 4 ? 4096 : piece),
                  EndsWith(">hello$"));
    }
  }
}

TEST(HttpDecompressorTest, ATransferCodingIsUndoneBeforeAContentCoding) {
  HttpProbe client(make<HttpClientCodec>(), make<HttpContentDecompressor>());
  EXPECT_EQ(
      client.feed("HTTP/1.1 200 OK\r\nContent-Encoding: deflate\r\nTransfer-Encoding: gzip, chunked\r\n\r\n19\r\n" +
                  kGzippedHello + "\r\n0\r\n\r\n"),
      "<HTTP/1.1 200 OK|Content-Encoding: deflate|transfer-encoding: chunked>hello$");
}

TEST(HttpDecompressorTest, AnHttp10RequestStillSaysThatItHasABody) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpContentDecompressor>());
  std::string request = encodedPut("gzip", kGzippedHello);
  request.replace(request.find("1.1"), 3, "1.0");
  EXPECT_EQ(server.feed(request), "<PUT / HTTP/1.0|transfer-encoding: chunked>hello$");
}

std::string accepting(const std::string& codings, const std::string& line = "GET / HTTP/1.1") {
  return line + "\r\nAccept-Encoding: " + codings + "\r\n\r\n";
}

TEST(HttpCompressorTest, FollowsAcceptEncoding) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpContentCompressor>());
  const std::string cases[][2] = {{"deflate, GZIP", "gzip"},
                                  {"gzip;q=0.5, deflate", "deflate"},
                                  {"*", "gzip"},
                                  {"gzip; q=0, *", "deflate"},
                                  {"gzip;q=0", ""},
                                  {"gzip;q=nan", ""},
                                  {"notgzip, br", ""},
                                  {"", ""}};
  for (const auto& [offer, chosen] : cases) server.feed(accepting(offer));
  const Ref<FullHttpResponse> shared = responseOf("hello");
  for (const auto& [offer, chosen] : cases) {
    EXPECT_THAT(server.send(shared),
                HasSubstr(chosen.empty() ? "content-length: 5\r\n\r\nhello" : "content-encoding: " + chosen))
        << offer;
  }
}

TEST(HttpCompressorTest, WholeAndStreamedResponsesRoundTrip) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpContentCompressor>());
  HttpProbe client(make<HttpClientCodec>(), make<HttpContentDecompressor>(true));
  const std::string head = "<HTTP/1.1 200 OK|vary: accept-encoding|transfer-encoding: chunked>";
  server.feed(accepting("gzip") + accepting("deflate"));
  server.send(responseOf("", 100));
  const std::string whole = server.send(responseOf(std::string(5000, 'x')));
  EXPECT_LT(whole.size(), 200);
  EXPECT_EQ(client.feed(whole), head + std::string(5000, 'x') + "$");

  EXPECT_EQ(client.feed(server.send(chunkedHead())),
            "<HTTP/1.1 200 OK|transfer-encoding: chunked|vary: accept-encoding>");
  EXPECT_EQ(client.feed(server.send(make<DefaultHttpContent>(bytesOf("one")))), "one");
  EXPECT_EQ(client.feed(server.send(bytesOf("two"))), "two");
  const std::string path = testing::TempDir() + "/plain";
  std::ofstream(path) << "x";
  EXPECT_THROW(server.send(make<DefaultFileRegion>(path, 0, 1)), EncoderException);
  const auto last = make<DefaultLastHttpContent>(bytesOf("three"));
  last->trailingHeaders().add("T", "1");
  EXPECT_EQ(client.feed(server.send(last)), "three$|T: 1");
}

TEST(HttpCompressorTest, ABodyThatEndsShortOfItsLengthGetsNoEnd) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpContentCompressor>());
  server.feed(accepting("gzip"));
  const auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
  head->headers().add("Content-Length", "5");
  server.send(head);
  server.send(bytesOf("cut"));
  EXPECT_THROW(server.send(LastHttpContent::emptyLastContent()), EncoderException);
  EXPECT_EQ(server.sent(), "");
  EXPECT_FALSE(server.isOpen());
}

TEST(HttpCompressorTest, LeavesSomeResponsesAlone) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpContentCompressor>(6, 15, 8, 5));
  server.feed(accepting("gzip", "HEAD / HTTP/1.1") + accepting("gzip", "GET / HTTP/1.0") +
              repeat(accepting("gzip"), 5));
  const Ref<FullHttpResponse> encoded = responseOf("hello");
  encoded->headers().add("Content-Encoding", "br");
  server.writeOutbound(responseOf("hello"), responseOf("hello"), responseOf("tiny"), responseOf("hello", 206),
                       responseOf("hello", 304), encoded);
  EXPECT_THAT(server.sent(), testing::Not(HasSubstr("gzip")));
  EXPECT_THAT(server.send(responseOf("hello")), HasSubstr("gzip"));
}

TEST(HttpCompressionTest, OnlyTheCodingsThatWereGivenAreUsed) {
  const auto codingFor = [](const CompressionOptions& options, std::string_view accepted) {
    EmbeddedChannel channel(make<HttpContentCompressor>(options));
    const auto request = make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, "/");
    request->headers().add("accept-encoding", accepted);
    channel.writeInbound(request);
    channel.writeOutbound(
        make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk, bytesOf("text")));
    return channel.readOutbound<HttpResponse>()->headers().getAsString("content-encoding");
  };
  EXPECT_EQ(codingFor(StandardCompressionOptions::deflate(), "gzip, deflate;q=0.1"), "deflate");
  EXPECT_EQ(codingFor(StandardCompressionOptions::deflate(), "*"), "deflate");
  EXPECT_EQ(codingFor(StandardCompressionOptions::gzip(1), "deflate"), std::nullopt);
  EXPECT_THROW(codingFor(CompressionOptions(kNone), "gzip"), IllegalArgumentException);
}

}  // namespace
}  // namespace netty::test
