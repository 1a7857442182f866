// The encoders, and the handlers that work in both directions.
#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/base64/base64_decoder.h"
#include "netty_cpp/handler/codec/base64/base64_encoder.h"
#include "netty_cpp/handler/codec/byte_to_message_codec.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/message_to_message_codec.h"
#include "netty_cpp/handler/codec/string_decoder.h"
#include "netty_cpp/handler/codec/string_encoder.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/transport/combined_channel_duplex_handler.h"

namespace netty::test {
namespace {

using Context = ChannelHandlerContext;
using namespace std::string_view_literals;

class DigitCodec final : public ByteToMessageCodec<int> {
  void decode(Context&, ByteBuf& in, MessageList& out) override { out.add(in.readByte() - '0'); }
  void encode(Context&, int& digit, ByteBuf& out) override {
    if (digit > 9) throw std::out_of_range("not a digit");
    if (digit >= 0) out.writeByte('0' + digit);
  }
};

TEST(ByteToMessageCodecTest, WorksBothWaysAndPassesOtherTypesOn) {
  Probed channel(make<DigitCodec>());
  EXPECT_EQ(channel.feed("12"), "1 2");
  channel.writeOutbound(7, -1, "other");
  EXPECT_EQ(channel.take(), ">7 > >other flush");
  EXPECT_EQ(textOf(*channel.readOutbound<ByteBuf>()), "7");
  const Throwable cause = channel.write(10).cause();
  EXPECT_TRUE(cause.is<EncoderException>());
  EXPECT_TRUE(cause.cause().is<std::out_of_range>());
}

// Writes each character of a string apart, and reads a number as its double.
class Speller final : public MessageToMessageCodec<int, std::string> {
  void decode(Context&, int& number, MessageList& out) override { out.add(2 * number); }
  void encode(Context&, std::string& text, MessageList& out) override {
    for (const char letter : text) {
      if (letter == '!') throw EncoderException("bang");
      out.add(std::string(1, letter));
    }
  }
};

TEST(MessageToMessageCodecTest, CompletesThePromiseWithTheLastPart) {
  Probed channel(make<Speller>());
  channel.writeInbound(4);
  const ChannelFuture written = channel.write("abcdef");
  channel.write("gh", channel.voidPromise());
  EXPECT_FALSE(written.isDone());
  channel.flush();
  EXPECT_TRUE(written.isSuccess());
  EXPECT_EQ(channel.take(), "8 >a >b >c >d >e >f >g >h flush");
}

TEST(MessageToMessageCodecTest, FailsTheWriteIfEncodeThrowsOrAddsNothing) {
  Probed channel(make<Speller>());
  EXPECT_EQ(channel.write("a!").cause().toString(), "EncoderException: bang");
  EXPECT_STREQ(channel.write("").cause().what(), "Speller::encode() must add at least one message");
  EXPECT_EQ(channel.take(), ">a");
}

TEST(MessageToMessageCodecTest, PartsStayTogetherWhenOneOfThemCausesAWrite) {
  Probed channel(make<Speller>());
  channel.onWrite = [](Context& ctx, const std::string& text) {
    if (text == "a") ctx.channel().write("xy");
    if (text == "x") ctx.channel().write(1);
  };
  EXPECT_TRUE(channel.writeAndFlush("abc").isSuccess());
  EXPECT_EQ(channel.take(), ">a >b >c >x >y >1 flush");
}

TEST(MessageToMessageCodecTest, WritesThatThePartsCauseKeepTheirOrder) {
  Probed channel(make<Speller>());
  channel.onWrite = [](Context& ctx, const std::string& text) {
    if (text == "a") ctx.channel().write("x");
    if (text == "b") ctx.channel().write("y");
  };
  EXPECT_TRUE(channel.writeAndFlush("abc").isSuccess());
  EXPECT_EQ(channel.take(), ">a >b >c >x >y flush");
}

template <class... Args>
std::string prepended(std::string_view body, Args... args) {
  EmbeddedChannel channel(make<LengthFieldPrepender>(args...));
  channel.writeOutbound(Unpooled::copiedBuffer(body));
  EXPECT_EQ(channel.outboundMessages().size(), 1U);
  return textOf(channel.readOutbound());
}

TEST(LengthFieldPrependerTest, PutsASmallFrameInOneBuffer) {
  EXPECT_EQ(prepended("xy", 1), "\2xy");
  EXPECT_EQ(prepended("xy", 2, true), "\0\4xy"sv);
  EXPECT_EQ(prepended("xy", 3, 256), "\0\1\2xy"sv);
  EXPECT_EQ(prepended("", 8), "\0\0\0\0\0\0\0\0"sv);
  EXPECT_EQ(prepended("xy", std::endian::little, 4, -1, true), "\5\0\0\0xy"sv);
}

TEST(LengthFieldPrependerTest, DoesNotCopyALargeFrame) {
  EmbeddedChannel channel(make<LengthFieldPrepender>(2));
  const ByteBuf body = Unpooled::buffer().writeZero(0x1001);
  channel.writeOutbound(body.duplicate());
  EXPECT_EQ(textOf(channel.readOutbound()), "\x10\x01");
  EXPECT_EQ(channel.readOutbound<ByteBuf>()->readableSpan().data(), body.readableSpan().data());
}

TEST(LengthFieldPrependerTest, DoesNotJoinALargeComposite) {
  EmbeddedChannel channel(make<LengthFieldPrepender>(2));
  const std::string half(600, 'a');
  channel.writeOutbound(Unpooled::wrappedBuffer(Unpooled::copiedBuffer(half), Unpooled::copiedBuffer(half)));
  EXPECT_EQ(channel.readOutbound<ByteBuf>()->readUnsignedShort(), 1200);
  EXPECT_EQ(channel.readOutbound<CompositeByteBuf>()->numComponents(), 2);

  channel.writeOutbound(Unpooled::wrappedBuffer(Unpooled::copiedBuffer("a"), Unpooled::copiedBuffer("b")));
  EXPECT_EQ(channel.readOutbound<ByteBuf>()->readableView(), std::string_view("\0\2ab", 4));
}

TEST(LengthFieldPrependerTest, RefusesALengthThatDoesNotFit) {
  EXPECT_NE(thrownBy([] { prepended(std::string(255, 'x'), 1, true); }).find("the length 256 is not in 0 to 255"),
            std::string::npos);
  EXPECT_THROW(prepended("x", 4, -2), EncoderException);
  EXPECT_THROW(make<LengthFieldPrepender>(5), IllegalArgumentException);
}

TEST(StringCodecTest, ConvertsCharacterSets) {
  Probed channel(make<StringDecoder>(CharsetUtil::kIso88591), make<StringEncoder>(CharsetUtil::kUtf16Le));
  EXPECT_EQ(channel.feed("\xe9"), "é");
  channel.write("é");
  EXPECT_EQ(channel.take(), ">\xe9\0"sv);
  EXPECT_EQ(Probed(make<StringDecoder>()).feed("a\xff"), "a\uFFFD");
}

using LineCodec = CombinedChannelDuplexHandler<LineBasedFrameDecoder, LengthFieldPrepender>;

Ref<LineCodec> lineCodec() { return make<LineCodec>(make<LineBasedFrameDecoder>(4), make<LengthFieldPrepender>(1)); }

TEST(CombinedChannelDuplexHandlerTest, EachHalfCanLeaveOnItsOwn) {
  const auto codec = lineCodec();
  EXPECT_THROW(codec->removeInboundHandler(), IllegalStateException);
  Probed channel(codec);
  channel.onRead = [&](Context&, const std::string& text) {
    if (text == "stop") codec->removeInboundHandler();
  };
  EXPECT_EQ(channel.feed("a\nlonger\nstop\nb\nc"), "a TooLongFrameException stop b\nc");
  channel.write(Unpooled::copiedBuffer("x"));
  EXPECT_EQ(channel.feed("d\n"), ">\1x d\n");
  codec->removeOutboundHandler();
  channel.write(Unpooled::copiedBuffer("x"));
  EXPECT_EQ(channel.end(), ">x close inactive");
}

TEST(CombinedChannelDuplexHandlerTest, RemovingItRemovesBothHalves) {
  Probed channel(lineCodec());
  channel.onRead = [](Context& ctx, const std::string&) { ctx.pipeline().removeIfExists<LineCodec>(); };
  EXPECT_EQ(channel.feed("a\nb\n"), "a b\n");
}

TEST(Base64Test, EachFormOfEncodeTakesItsArgumentsAsInJava) {
  const auto in = [] { return Unpooled::copiedBuffer("\xfb\xff"); };
  EXPECT_EQ(textOf(Base64::encode(in())), "+/8=");
  EXPECT_EQ(textOf(Base64::encode(in(), Base64Dialect::kUrlSafe, false)), "-_8");
  EXPECT_EQ(textOf(Base64::encode(in(), false, Base64Dialect::kOrdered)), "yzw=");
  EXPECT_EQ(textOf(Base64::encode(in(), true, false)), "+/8");
  ByteBuf named = in();
  EXPECT_EQ(textOf(Base64::encode(named, 1, 1)), "/w==");
  EXPECT_THROW(Base64::encode(named, 1, 2), IndexOutOfBoundsException);
  EXPECT_EQ(textOf(Base64::encode(named, false)), "+/8=");
  EXPECT_FALSE(named.isReadable());

  const std::string line(76, 'A');
  EXPECT_EQ(textOf(Base64::encode(Unpooled::buffer().writeZero(114))), line + "\n" + line);
  EXPECT_EQ(textOf(Base64::encode(Unpooled::buffer().writeZero(58))), line + "\nAA==");
  EXPECT_EQ(textOf(Base64::encode(Unpooled::buffer().writeZero(58), Base64Dialect::kUrlSafe)), line + "AA==");
}

TEST(Base64Test, DecodesTextAsPeopleWriteItAndNamesWhatIsWrong) {
  for (const char* text : {"Zm9vYg==", "Zm9vYg", "Zm9vYg=", " Zm9v\r\n\tYg= =\n"}) {
    EXPECT_EQ(textOf(Base64::decode(Unpooled::copiedBuffer(text))), "foob") << text;
  }
  for (const auto& [text, why] : {std::pair{"Zm9vY", "cut short"},
                                  {"Zm-v", "0x2d at offset 2"},
                                  {"Zg..", "0x2e"},
                                  {"Zg==Zg==", "after its padding"},
                                  {"Zm9v=", "none belongs"},
                                  {"Zg===", "none belongs"}}) {
    ByteBuf in = Unpooled::copiedBuffer(text);
    const std::string error = thrownBy([&] { Base64::decode(in); });
    EXPECT_TRUE(error.starts_with("IllegalArgumentException") && error.find(why) != std::string::npos) << error;
    EXPECT_EQ(in.readerIndex(), 0);
  }
}

TEST(Base64Test, TheHandlersWorkFrameByFrame) {
  Probed channel(make<LineBasedFrameDecoder>(80), make<Base64Decoder>(Base64Dialect::kUrlSafe),
                 make<Base64Encoder>(false, Base64Dialect::kUrlSafe));
  EXPECT_EQ(channel.feed("Pz8_\r\nPz8/\nYQ\n"), "??? DecoderException a");
  channel.writeOutbound(Unpooled::copiedBuffer("???"));
  EXPECT_EQ(channel.take(), ">Pz8_ flush");
}

}  // namespace
}  // namespace netty::test
