#include <set>

#include "absl/strings/escaping.h"
#include "netty_cpp/handler/codec/websocket/internal/sha1.h"
#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/tests/handler/websocket/endpoint.h"
#include "netty_cpp/tests/support/raw_socket.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::test {
namespace {

Endpoint framer(const WebSocketDecoderConfig& config = {}) {
  return Endpoint(make<WebSocket13FrameEncoder>(false), make<WebSocket13FrameDecoder>(config),
                  make<Utf8FrameValidator>());
}

TEST(Sha1Test, Rfc3174Vectors) {
  const auto hex = [](const std::string& text) { return absl::BytesToHexString(internal::sha1(text)); };
  EXPECT_EQ(hex("abc"), "a9993e364706816aba3e25717850c26c9cd0d89d");
  EXPECT_EQ(hex("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
            "84983e441c3bd26ebaae4aa1f95129e5e54670f1");
  EXPECT_EQ(hex(std::string(1'000'000, 'a')), "34aa973cd4c4daa4f61eeb2bdbad27316534016f");
  std::string digits;
  for (int i = 0; i < 80; ++i) digits += "01234567";
  EXPECT_EQ(hex(digits), "dea356a2cddd90c7a7ecedc5ebb563934f460452");
}

TEST(FrameTest, CopiesKeepTheirKindAndBits) {
  const Ref<ByteBufHolder> copy = make<TextWebSocketFrame>(false, 5, "hé")->copy();
  const auto* text = copy.as<TextWebSocketFrame>();
  ASSERT_NE(text, nullptr);
  EXPECT_EQ(std::tuple(text->text(), text->rsv(), text->isFinalFragment()), std::tuple("hé", 5, false));
  EXPECT_THROW(make<TextWebSocketFrame>(true, 8, ""), IllegalArgumentException);
}

TEST(FrameTest, CloseFramesHoldOnlyWhatMayBeSent) {
  const auto frame = make<CloseWebSocketFrame>(WebSocketCloseStatus::valueOf(1009));
  EXPECT_EQ(frame->statusCode(), 1009);
  EXPECT_EQ(frame->reasonText(), "Message too big");
  EXPECT_EQ(make<CloseWebSocketFrame>()->statusCode(), -1);
  EXPECT_EQ(make<CloseWebSocketFrame>(4999, std::string(123, 'x'))->content().readableBytes(), 125);
  EXPECT_THROW(make<CloseWebSocketFrame>(1000, std::string(124, 'x')), IllegalArgumentException);
  EXPECT_THROW(make<CloseWebSocketFrame>(1000, "\xff"), IllegalArgumentException);
  EXPECT_THROW(make<CloseWebSocketFrame>(WebSocketCloseStatus::kAbnormalClosure), IllegalArgumentException);
}

TEST(FrameDecoderTest, ReadsTheExampleOfRfc6455) {
  EXPECT_EQ(framer().feed("\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"), "text:Hello");
}

TEST(FrameDecoderTest, GivesTheSameFramesWhereverInputIsCut) {
  const std::string body = randomBytes(131);
  const std::string input = clientFrame(0x01, "h\xc3") + clientFrame(0x89, "?") + clientFrame(0x00) +
                            clientFrame(0x80, "\xa9") + clientFrame(0x82, body) + clientFrame(0x8a) +
                            clientFrame(0x88, closePayload(1000, "é")) + clientFrame(0x81, "after the end");
  const std::string expected = "text+:h\xc3 ping:? more+: more:\xa9 binary:" + body + " pong: close:1000";
  for (size_t cut = 1; cut < input.size(); ++cut) {
    Endpoint server = framer();
    server.writeInbound(Unpooled::copiedBuffer(input.substr(0, cut)));
    EXPECT_EQ(server.feed(input.substr(cut)), expected) << cut;
    EXPECT_EQ(framer().feed(input, cut), expected) << cut;
  }
}

TEST(FrameCodecTest, EveryFormOfLengthInBothDirections) {
  for (const size_t size : {0, 1, 7, 8, 9, 125, 126, 1024, 1025, 8192, 8193, 65'535, 65'536}) {
    const std::string body = randomBytes(size);
    const auto frame = make<BinaryWebSocketFrame>(Unpooled::copiedBuffer(body));
    Endpoint server = framer(), client(make<WebSocket13FrameEncoder>(true));
    server.writeOutbound(frame);
    EXPECT_TRUE(server.sent() == serverFrame(0x82, body)) << size;
    EXPECT_TRUE(server.feed(clientFrame(0x82, body), size / 2 + 1) == "binary:" + body) << size;
    client.writeOutbound(frame);
    EXPECT_TRUE(server.feed(client.sent(), size < 65'536 ? 1000 : 3) == "binary:" + body) << size;
  }
}

TEST(FrameDecoderTest, ClosesAtTheByteThatShowsAViolation) {
  const std::pair<std::string, int> cases[] = {
      {"\x82\xfe\x00\x05"s, 1002},
      {"\x82\xff\x00\x00\x00\x00\x00\x00\xff\xff"s, 1002},
      {"\x82\xff\x80\x00\x00\x00\x00\x01\x00\x00"s, 1002},
      {"\x82\xff\x00\x00\x00\x00\x00\x01\x00\x01"s, 1009},
      {"\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xff"s, 1009},
      {"\x81\x01", 1002},  // Not masked.
      {"\xc1\x81", 1002},  // Reserved bits.
      {"\x91\x81", 1002},
      {"\x83\x80", 1002},  // Reserved opcodes.
      {"\x8b\x80", 1002},
      {"\x09\x80", 1002},  // A fragmented ping, and a long one.
      {"\x89\xfe", 1002},
      {"\x80\x80", 1002},  // Fragments out of order.
      {clientFrame(0x01) + "\x81\x80", 1002},
      {"\x88\x81", 1002},  // Half of a status.
      {clientFrame(0x88, closePayload(999)), 1002},
      {clientFrame(0x88, closePayload(1005)), 1002},
      {clientFrame(0x88, closePayload(1015)), 1002},
      {clientFrame(0x88, closePayload(5000)), 1002},
      {clientFrame(0x88, closePayload(1000, "\xed\xa0\x80")), 1007},
      {clientFrame(0x01, "\xf4") + clientFrame(0x00, "\x90"), 1007},
      {clientFrame(0x01, "\xc3") + clientFrame(0x80), 1007},
  };
  for (const auto& [input, code] : cases) {
    SCOPED_TRACE(absl::BytesToHexString(input));
    Endpoint bytewise = framer(), whole = framer();
    bytewise.feed(input.substr(0, input.size() - 1), 1);
    EXPECT_TRUE(bytewise.isOpen());
    bytewise.feed(input.substr(input.size() - 1));
    EXPECT_THAT(whole.feed(input + clientFrame(0x89, "later")), testing::Not(HasSubstr("later")));
    for (Endpoint* server : {&bytewise, &whole}) {
      EXPECT_EQ(server->sentFrames(), "close:" + std::to_string(code));
      EXPECT_FALSE(server->isOpen());
      ASSERT_TRUE(server->lastError.is<CorruptedWebSocketFrameException>());
      EXPECT_EQ(server->lastError.as<CorruptedWebSocketFrameException>()->closeStatus().code(), code);
    }
  }
}

TEST(FrameDecoderTest, FollowsItsSettings) {
  EXPECT_EQ(framer({.allowMaskMismatch = true, .allowExtensions = true}).feed(serverFrame(0xd1, "a")), "text5:a");
  EXPECT_THAT(framer({.expectMaskedFrames = false}).feed(clientFrame(0x81)), HasSubstr("Corrupted"));
  Endpoint server = framer({.maxFramePayloadLength = 2, .closeOnProtocolViolation = false});
  EXPECT_EQ(server.feed(clientFrame(0x81, "ab") + clientFrame(0x81, "abc") + clientFrame(0x81), 1),
            "text:ab CorruptedWebSocketFrameException");
  EXPECT_TRUE(server.isOpen());
  EXPECT_EQ(server.sent(), "");
}

TEST(FrameDecoderTest, LeavesSharedInputAlone) {
  const ByteBuf input = Unpooled::copiedBuffer(clientFrame(0x81, "Hello"));
  framer().writeInbound(input.retain());
  EXPECT_EQ(input.readableView(), clientFrame(0x81, "Hello"));
}

TEST(FrameEncoderTest, EachFrameHasANewMask) {
  Endpoint client(make<WebSocket13FrameEncoder>(true));
  std::set<std::string> masks;
  for (int i = 0; i < 200; ++i) {
    client.writeOutbound(make<PingWebSocketFrame>());
    masks.insert(client.sent());
  }
  EXPECT_GT(masks.size(), 195U);
}

TEST(FrameEncoderTest, RefusesWhatTheProtocolForbids) {
  Endpoint server = framer();
  EXPECT_THROW(server.writeOutbound(make<PongWebSocketFrame>(Unpooled::copiedBuffer(std::string(126, 'x')))),
               EncoderException);
  EXPECT_THROW(server.writeOutbound(make<CloseWebSocketFrame>(false, 0)), EncoderException);
  server.writeOutbound(make<CloseWebSocketFrame>());
  EXPECT_THROW(server.writeOutbound(make<TextWebSocketFrame>("a")), ClosedChannelException);
  EXPECT_EQ(server.sent(), serverFrame(0x88));
}

TEST(Utf8FrameValidatorTest, AgreesWithCharsetUtilWhereverTextIsCut) {
  const std::string edges = "\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5";
  for (size_t i = 0; i < 256; ++i) {
    for (const char* rest : {"", "\x80", "\xbf\x80", "\x80zzzzzzzz\x80"}) {
      const std::string text = "012345"s + edges[i / 16] + edges[i % 16] + rest;
      const size_t cut = 6 + i % 3;
      Endpoint checker(make<Utf8FrameValidator>(false));
      checker.writeInbound(make<TextWebSocketFrame>(false, 0, text.substr(0, cut)),
                           make<PingWebSocketFrame>(Unpooled::copiedBuffer("\xff")),
                           make<ContinuationWebSocketFrame>(text.substr(cut)));
      EXPECT_EQ(!checker.lastError, CharsetUtil::isWellFormed(text, CharsetUtil::kUtf8))
          << absl::BytesToHexString(text);
    }
  }
}

TEST(FrameAggregatorTest, JoinsFragmentsAroundControlFrames) {
  Endpoint server(make<WebSocket13FrameDecoder>(), make<WebSocketFrameAggregator>(4));
  EXPECT_EQ(server.feed(clientFrame(0x01, "ab") + clientFrame(0x89, "12345") + clientFrame(0x00, "c") +
                        clientFrame(0x80, "d")),
            "ping:12345 text:abcd");
  EXPECT_EQ(server.feed(clientFrame(0x02) + clientFrame(0x80) + clientFrame(0x81, "x")), "binary: text:x");
}

TEST(FrameAggregatorTest, TellsOfAMessageThatTheCloseCutsShort) {
  Endpoint server(make<WebSocket13FrameDecoder>(), make<WebSocketFrameAggregator>(4));
  server.feed(clientFrame(0x01, "a"));
  server.close();
  EXPECT_THAT(server.after(0s), StartsWith("PrematureChannelClosureException"));
}

TEST(FrameAggregatorTest, DropsOnlyTheMessageThatIsTooLong) {
  Endpoint server(make<WebSocket13FrameDecoder>(), make<WebSocketFrameAggregator>(4));
  EXPECT_EQ(server.feed(clientFrame(0x01, "abc") + clientFrame(0x00, "de")), "TooLongFrameException");
  EXPECT_EQ(server.feed(clientFrame(0x80, "f") + clientFrame(0x01, "g") + clientFrame(0x80, "h")), "text:gh");
  EXPECT_EQ(server.feed(clientFrame(0x81, "abcde")), "TooLongFrameException");
}

}  // namespace
}  // namespace netty::test
