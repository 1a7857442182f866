// The decoders' base classes.
#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/fixed_length_frame_decoder.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/replaying_decoder.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty::test {
namespace {

using Context = ChannelHandlerContext;

class Scripted final : public ByteToMessageDecoder {
 public:
  using Script = std::function<void(Context&, ByteBuf&, MessageList&)>;
  explicit Scripted(Script script) : script_(std::move(script)) {}

 private:
  void decode(Context& ctx, ByteBuf& in, MessageList& out) override { script_(ctx, in, out); }

  Script script_;
};

// Makes a message of each byte, and runs `onBang` inside decode() for "!".
Ref<Scripted> bytewise(std::function<void(Context&)> onBang) {
  return make<Scripted>([onBang = std::move(onBang)](Context& ctx, ByteBuf& in, MessageList& out) {
    if (in.getByte(in.readerIndex()) == '!') onBang(ctx);
    out.add(in.readSlice(1));
  });
}

void inject(Context& ctx, std::string_view bytes) { ctx.pipeline().fireChannelRead(Unpooled::copiedBuffer(bytes)); }

TEST(ByteToMessageDecoderTest, AsksForOneReadOnlyAfterABatchWithoutAMessage) {
  Probed channel(make<FixedLengthFrameDecoder>(3));
  channel.config().setAutoRead(false);
  channel.writeInbound(Unpooled::copiedBuffer("A"), Unpooled::copiedBuffer("B"));
  EXPECT_EQ(channel.readRequests, 1);
  channel.flushInbound();
  channel.writeInbound(Unpooled::copiedBuffer("C"), Unpooled::copiedBuffer("D"));
  channel.writeInbound(42);
  EXPECT_EQ(channel.take(), "ABC 42");
  EXPECT_EQ(channel.readRequests, 1);
}

TEST(ByteToMessageDecoderTest, HandsItsLeftoverOnWhenRemovedOrReplaced) {
  Probed channel(make<FixedLengthFrameDecoder>(4));
  EXPECT_EQ(channel.feed("ABCDEFG"), "ABCD");
  channel.pipeline().replace<FixedLengthFrameDecoder>("", make<FixedLengthFrameDecoder>(2));
  EXPECT_EQ(channel.take(), "EF");
  channel.pipeline().remove<FixedLengthFrameDecoder>();
  EXPECT_EQ(channel.take(), "G");
  EXPECT_EQ(channel.readCompletes, 3);
}

TEST(ByteToMessageDecoderTest, RemovalByALaterHandlerKeepsTheOrder) {
  Probed channel(make<Scripted>([](Context&, ByteBuf& in, MessageList& out) {
    for (int i = 0; i < 6; ++i) out.add(in.readSlice(1));
  }));
  channel.onRead = [](Context& ctx, const std::string&) { ctx.pipeline().removeIfExists<Scripted>(); };
  EXPECT_EQ(channel.feed("abcdefrest"), "a b c d e f rest");
}

TEST(ByteToMessageDecoderTest, MayRemoveOrReplaceItselfInsideDecode) {
  Probed removed(bytewise([](Context& ctx) { ctx.pipeline().remove(ctx); }));
  EXPECT_EQ(removed.feed("a!bcd"), "a ! bcd");
  Probed replaced(bytewise([](Context& ctx) { ctx.pipeline().replace(ctx, "", make<FixedLengthFrameDecoder>(2)); }));
  EXPECT_EQ(replaced.feed("!bcde"), "!b cd");
}

TEST(ByteToMessageDecoderTest, EmittingWithoutConsumingIsAnError) {
  Probed channel(make<Scripted>([](Context&, ByteBuf&, MessageList& out) { out.add("x"); }));
  EXPECT_EQ(channel.feed("a"), "x DecoderException");
  EXPECT_STREQ(channel.lastError.what(), "Scripted::decode() added a message but consumed no bytes");
}

TEST(ByteToMessageDecoderTest, InputInjectedByALaterHandlerComesLast) {
  for (const char* trigger : {"AB", "CD"}) {
    Probed channel(make<FixedLengthFrameDecoder>(2));
    channel.onRead = [&](Context& ctx, const std::string& text) {
      if (text == trigger) inject(ctx, "EF");
    };
    EXPECT_EQ(channel.feed("ABCD"), "AB CD EF");
  }
}

TEST(ByteToMessageDecoderTest, InputInjectedInsideDecodeComesLast) {
  Probed channel(bytewise([](Context& ctx) {
    inject(ctx, "x");
    inject(ctx, "y");
  }));
  EXPECT_EQ(channel.feed("a!b"), "a ! b x y");
}

TEST(ByteToMessageDecoderTest, SurvivesAnImmediateCloseFromAnyDepth) {
  Probed later(make<FixedLengthFrameDecoder>(2));
  later.onRead = [&](Context&, const std::string& text) {
    if (text == "AB") later.close();
  };
  EXPECT_EQ(later.feed("ABCDEFG"), "AB close CD EF inactive");

  Probed lines(make<LineBasedFrameDecoder>(2));
  lines.onError = [](Context& ctx) { ctx.pipeline().fireChannelInactive(); };
  EXPECT_EQ(lines.feed("a\nlong\nb\nc"), "a TooLongFrameException b inactive");
}

TEST(ByteToMessageDecoderTest, WrapsWhatDecodeThrowsAfterTheEarlierMessages) {
  Probed channel(bytewise([](Context&) { throw std::out_of_range("bang"); }));
  EXPECT_EQ(channel.feed("a!"), "a DecoderException");
  EXPECT_TRUE(channel.lastError.cause().is<std::out_of_range>());
  channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  EXPECT_EQ(channel.take(), "DecoderException");
}

TEST(ByteToMessageDecoderTest, DecodeMayMoveFromItsInput) {
  Probed channel(make<Scripted>([](Context&, ByteBuf& in, MessageList& out) { out.add(std::move(in)); }));
  EXPECT_EQ(channel.feed("ab"), "ab");
  EXPECT_EQ(channel.feed("cd"), "cd");
}

TEST(ByteToMessageDecoderTest, SingleDecodeGivesOneMessageForEachRead) {
  const auto decoder = make<FixedLengthFrameDecoder>(1);
  decoder->setSingleDecode(true);
  Probed channel(decoder);
  EXPECT_EQ(channel.feed("abc"), "a");
  EXPECT_EQ(channel.feed(""), "b");
}

TEST(ByteToMessageDecoderTest, BuffersAtMost64MiB) {
  Probed channel(make<Scripted>([](Context&, ByteBuf&, MessageList&) {}));
  const std::string mebibyte(1 << 20, 'x');
  for (int i = 0; i < 64; ++i) ASSERT_EQ(channel.feed(mebibyte), "");
  EXPECT_EQ(channel.feed("x"), "TooLongFrameException");
  EXPECT_STREQ(channel.lastError.what(),
               "Scripted has 67108865 undecoded bytes, over its limit of 67108864; it drops all further input");
  EXPECT_EQ(channel.feed("x"), "");
  channel.pipeline().remove<Scripted>();
  EXPECT_EQ(channel.take(), "");
  EXPECT_EQ(make<FixedLengthFrameDecoder>(100 << 20)->maxBufferedBytes(), 100 << 20);
}

TEST(ByteToMessageDecoderTest, NeverChangesBytesThatOthersHold) {
  EmbeddedChannel channel(make<FixedLengthFrameDecoder>(3));
  ByteBuf shared = Unpooled::copiedBuffer("abcdSECRET");
  channel.writeInbound(std::move(shared.duplicate().writerIndex(4)));
  std::string expected = "abcd";
  for (int i = 0; i < 499; ++i) {
    const std::string piece = {static_cast<char>('a' + i % 26), static_cast<char>('A' + i % 23)};
    channel.writeInbound(Unpooled::copiedBuffer(piece));
    expected += piece;
  }
  std::string frames;
  while (Message frame = channel.readInbound()) frames += textOf(frame);
  EXPECT_EQ(frames, expected);
  EXPECT_EQ(shared.readableView(), "abcdSECRET");
}

// A digit, and that many bytes.
class Counted final : public ReplayingDecoder<bool> {
 public:
  int32_t headersRead = 0;

 private:
  void decode(Context&, ReplayingByteBuf& in, MessageList& out) override {
    if (!state()) {
      length_ = in.readByte() - '0';
      ++headersRead;
      checkpoint(true);
    }
    out.add(in.readSlice(length_));
    checkpoint(false);
  }

  int32_t length_ = 0;
};

TEST(ReplayingDecoderTest, ResumesFromTheCheckpoint) {
  const auto decoder = make<Counted>();
  Probed channel(decoder);
  EXPECT_EQ(channel.feed("3a"), "");
  EXPECT_EQ(channel.feed("b"), "");
  EXPECT_EQ(channel.feed("c01x4ab"), "abc '' x");
  EXPECT_EQ(decoder->headersRead, 4);
  EXPECT_EQ(channel.end(), "close inactive");
}

class Fields final : public ReplayingDecoder<> {
  void decode(Context&, ReplayingByteBuf& in, MessageList& out) override {
    if (in.getByte(in.readerIndex()) == '?') return;
    const std::string name = in.readCharSequence(in.bytesBefore('='));
    ByteBuf value = in.skipBytes(1).readSlice(2);
    if (name == "overread") value.readInt();
    out.add(name + ":" + value.toString(CharsetUtil::kUtf8));
  }
};

TEST(ReplayingDecoderTest, ReplaysOnlyWhenItsOwnInputRunsOut) {
  Probed channel(make<Fields>());
  EXPECT_EQ(channel.feed("ke"), "");
  EXPECT_EQ(channel.feed("y=1"), "");
  EXPECT_EQ(channel.feed("2overread=34"), "key:12 DecoderException");
  EXPECT_TRUE(channel.lastError.cause().is<IndexOutOfBoundsException>());
  EXPECT_EQ(channel.feed("?"), "DecoderException");
  EXPECT_STREQ(channel.lastError.what(), "Fields::decode() neither consumed bytes nor changed its state");
}

class Repeater final : public MessageToMessageDecoder<int> {
  void decode(Context&, int& count, MessageList& out) override {
    for (int i = 0; i < std::abs(count); ++i) out.add(i);
    if (count < 0) throw IllegalStateException("negative");
  }
};

TEST(MessageToMessageDecoderTest, DeliversAnyNumberAndAsksForMoreAfterNone) {
  Probed channel(make<Repeater>());
  channel.config().setAutoRead(false);
  channel.writeInbound(6, "other", -1);
  EXPECT_EQ(channel.take(), "0 1 2 3 4 5 other 0 DecoderException");
  EXPECT_EQ(channel.readRequests, 0);
  channel.writeInbound(0, 0);
  EXPECT_EQ(channel.readRequests, 1);
}

}  // namespace
}  // namespace netty::test
