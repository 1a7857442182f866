#include <random>

#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/delimiter_based_frame_decoder.h"
#include "netty_cpp/handler/codec/fixed_length_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/tests/handler/probe.h"

namespace netty::test {
namespace {

using namespace std::string_view_literals;

TEST(LengthFieldTest, RecoversFromAFrameShorterThanWhatIsStripped) {
  Probed channel(make<LengthFieldBasedFrameDecoder>(16, 0, 1, 0, 3));
  EXPECT_EQ(channel.feed("\1A"), "CorruptedFrameException");
  EXPECT_STREQ(channel.lastError.what(), "a frame of 2 bytes is shorter than initialBytesToStrip, 3");
  EXPECT_EQ(channel.feed("\4ABCD"), "CD");
}

TEST(LengthFieldTest, ReadsEveryLayout) {
  EXPECT_EQ(Probed(make<LengthFieldBasedFrameDecoder>(99, 1, 2, 1, 3)).feed("h\0\2xabh\0\0y"sv), "xab y");
  EXPECT_EQ(Probed(make<LengthFieldBasedFrameDecoder>(99, 0, 3, -3, 3)).feed("\0\0\5ab"sv), "ab");
  EXPECT_EQ(Probed(make<LengthFieldBasedFrameDecoder>(99, 0, 8, 0, 8)).feed("\0\0\0\0\0\0\0\1a"sv), "a");
  EXPECT_EQ(Probed(make<LengthFieldBasedFrameDecoder>(std::endian::little, 99, 0, 4, 0, 4, true)).feed("\1\0\0\0a"sv),
            "a");
}

TEST(LengthFieldTest, SkipsALongFrameAndNamesItsLength) {
  Probed fast(make<LengthFieldBasedFrameDecoder>(4, 0, 1, 0, 1));
  EXPECT_EQ(fast.feed("\5ab"), "TooLongFrameException");
  EXPECT_STREQ(fast.lastError.what(), "a frame of 6 bytes is over the limit of 4");
  EXPECT_EQ(fast.feed("cde\3xyz"), "xyz");
  Probed slow(make<LengthFieldBasedFrameDecoder>(4, 0, 1, 0, 1, false));
  EXPECT_EQ(slow.feed("\5ab"), "");
  EXPECT_EQ(slow.feed("cde"), "TooLongFrameException");
}

TEST(LengthFieldTest, RefusesImpossibleLengths) {
  Probed channel(make<LengthFieldBasedFrameDecoder>(99, 0, 8, -2, 8));
  for (const auto field :
       {"\xff\xff\xff\xff\xff\xff\xff\xff"sv, "\x7f\xff\xff\xff\xff\xff\xff\xff"sv, "\0\0\0\0\0\0\0\1"sv}) {
    EXPECT_EQ(channel.feed(field), "CorruptedFrameException");
  }
  EXPECT_STREQ(channel.lastError.what(),
               "the length field holds 1, which is impossible with lengthAdjustment -2 and a header of 8 bytes");
  EXPECT_THROW(make<LengthFieldBasedFrameDecoder>(4, 1, 4), IllegalArgumentException);
}

TEST(LineTest, TakesBothLineEndsUpToTheLimit) {
  Probed channel(make<LineBasedFrameDecoder>(3));
  EXPECT_EQ(channel.feed("a\nb\r\n\nc\rd\nabc\r"), "a b '' c\rd");
  EXPECT_EQ(channel.feed("\nabcd"), "abc");
  EXPECT_EQ(channel.feed("e\r\nok\n"), "TooLongFrameException ok");
  EXPECT_STREQ(channel.lastError.what(), "a frame of 5 bytes is over the limit of 3");
  EXPECT_EQ(Probed(make<LineBasedFrameDecoder>(3, false, true)).feed("a\r\nabcd"), "a\r\n TooLongFrameException");
}

TEST(DelimiterTest, PicksTheShortestFrame) {
  EXPECT_EQ(Probed(make<DelimiterBasedFrameDecoder>(9, "$_", ";")).feed("a;b$_c$;"), "a b c$");
  EXPECT_EQ(Probed(make<DelimiterBasedFrameDecoder>(9, false, Unpooled::copiedBuffer(";"))).feed("a;"), "a;");
  EXPECT_EQ(Probed(make<DelimiterBasedFrameDecoder>(9, Delimiters::nulDelimiter())).feed("a\0b\0"sv), "a b");
  EXPECT_THROW(make<DelimiterBasedFrameDecoder>(9, ""), IllegalArgumentException);
  EXPECT_THROW(make<DelimiterBasedFrameDecoder>(9), IllegalArgumentException);
}

TEST(DelimiterTest, WaitsWhileALongerDelimiterMayStillCome) {
  Probed channel(make<DelimiterBasedFrameDecoder>(9, "\r\n", "\r"));
  EXPECT_EQ(channel.feed("a\r"), "");
  EXPECT_EQ(channel.feed("\nb\r"), "a");
  EXPECT_EQ(channel.end(), "close b inactive");
}

TEST(Varint32Test, RefusesBadLengthsWithoutWaitingForTheFrame) {
  Probed channel(make<ProtobufVarint32FrameDecoder>());
  EXPECT_EQ(channel.feed("\0\x81\0a"sv), "'' a");
  EXPECT_EQ(channel.feed("\x80\x80\x80\x80\x80"), "CorruptedFrameException");
  EXPECT_EQ(channel.feed("\x80\x80\x80\x80\x10"), "CorruptedFrameException");
  EXPECT_EQ(channel.feed("\xff\xff\xff\xff\x07"), "TooLongFrameException");
  EXPECT_STREQ(channel.lastError.what(), "a frame of 2147483647 bytes is over the limit of 67108864");
}

TEST(FramerTest, FramesAreSlicesOfTheInput) {
  const Ref<ChannelHandler> framers[] = {
      make<FixedLengthFrameDecoder>(3), make<LineBasedFrameDecoder>(9), make<LengthFieldBasedFrameDecoder>(9, 0, 1),
      make<DelimiterBasedFrameDecoder>(9, "\n"), make<ProtobufVarint32FrameDecoder>()};
  for (const auto& framer : framers) {
    EmbeddedChannel channel(framer);
    ByteBuf input = Unpooled::copiedBuffer("\2a\n");
    channel.writeInbound(input.duplicate());
    input.setByte(1, 'Z');
    EXPECT_NE(textOf(channel.readInbound()).find('Z'), std::string::npos) << framer;
  }
}

// If a search started again at each read, it would find the delimiter that is planted behind it.
TEST(FramerTest, SearchesResume) {
  for (const auto& framer : {Ref<ChannelHandler>(make<LineBasedFrameDecoder>(99)),
                             Ref<ChannelHandler>(make<DelimiterBasedFrameDecoder>(99, "\n", "##"))}) {
    Probed channel(framer);
    ByteBuf input = Unpooled::copiedBuffer("abc");
    channel.writeInbound(input.duplicate());
    input.setByte(1, '\n');
    EXPECT_EQ(channel.feed("d\n"), "a\ncd");
  }
}

using Factory = std::function<Ref<ChannelHandler>()>;

// The frames and exception types of a whole connection, cut into pieces of at most `longestPiece`.
std::string outcomeOf(const Factory& framer, std::string_view input, size_t longestPiece, std::mt19937& random) {
  Probed channel(framer());
  while (!input.empty()) {
    const size_t size = std::min<size_t>(input.size(), 1 + random() % longestPiece);
    channel.writeInbound(Unpooled::copiedBuffer(input.substr(0, size)));
    input.remove_prefix(size);
  }
  channel.pipeline().remove("front");
  std::string words = " " + channel.end();
  return words.erase(words.find(" inactive"), 9);
}

TEST(FramerTest, TheOutcomeDoesNotDependOnHowTheInputIsCut) {
  std::mt19937 random(20240917);
  const auto below = [&](int bound) { return static_cast<int32_t>(random() % bound); };
  const auto textFrom = [&](std::string_view alphabet, int size) {
    std::string text;
    while (std::ssize(text) < size) text += alphabet[random() % alphabet.size()];
    return text;
  };
  int32_t errors = 0;
  for (int round = 0; round < 1500; ++round) {
    const int32_t limit = 4 + below(5), offset = below(2), width = 1 + below(2), adjustment = below(5) - 2;
    const int32_t strip = below(4);
    const bool stripDelimiter = below(2) == 0, failFast = below(2) == 0;
    const std::vector<std::string> delimiters = {textFrom("ab", 1 + below(3)), textFrom("abc", 1 + below(3))};
    const std::pair<Factory, std::string_view> kinds[] = {
        {[&] { return make<FixedLengthFrameDecoder>(limit); }, "abc"},
        {[&] { return make<LineBasedFrameDecoder>(limit, stripDelimiter, failFast); }, "abc\r\r\n"},
        {[&] { return make<DelimiterBasedFrameDecoder>(limit, stripDelimiter, failFast, delimiters); }, "abcxy"},
        {[&] { return make<LengthFieldBasedFrameDecoder>(limit, offset, width, adjustment, strip, failFast); },
         "\0\0\0\0\1\2\3\11"sv},
        {[&] { return make<ProtobufVarint32FrameDecoder>(limit); }, "\0\1\2\11\x80\x80\x80"sv}};
    const auto& [framer, alphabet] = kinds[round % 5];
    const std::string input = textFrom(alphabet, below(50));
    const std::string whole = outcomeOf(framer, input, SIZE_MAX, random);
    errors += whole.find("Exception") != std::string::npos;
    for (const size_t longestPiece : {1, 3, 12}) {
      ASSERT_EQ(outcomeOf(framer, input, longestPiece, random), whole) << "round " << round;
    }
  }
  EXPECT_GT(errors, 500);
}

}  // namespace
}  // namespace netty::test
