// What is particular to ByteBuf and to CompositeByteBuf, and the helpers around them.

#include "netty_cpp/buffer/byte_buf.h"

#include <array>
#include <cstring>
#include <deque>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/byte_buf_input_stream.h"
#include "netty_cpp/buffer/byte_buf_output_stream.h"
#include "netty_cpp/buffer/byte_buf_util.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/buffer/pooled_byte_buf_allocator.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

static_assert(std::is_nothrow_move_constructible_v<ByteBuf> && std::is_nothrow_move_assignable_v<ByteBuf>);
static_assert(!std::is_copy_constructible_v<ByteBuf> && !std::is_copy_constructible_v<CompositeByteBuf>);

ByteBuf of(std::string_view bytes) { return Unpooled::copiedBuffer(bytes); }
std::string text(const auto& buf) { return buf.toString(CharsetUtil::kUtf8); }

// The readable bytes, with '|' between components.
std::string layout(const CompositeByteBuf& buf) {
  std::string result;
  buf.forEachSpan([&](auto piece) { result += (result.empty() ? "" : "|") + std::string(internal::asChars(piece)); });
  return result;
}

TEST(ByteBuf, GrowsInNettysSteps) {
  constexpr int32_t kMiB = 1 << 20;
  for (const auto [wanted, expected] : std::vector<std::array<int32_t, 2>>{{0, 64},
                                                                           {65, 128},
                                                                           {4 * kMiB, 4 * kMiB},
                                                                           {4 * kMiB + 1, 8 * kMiB},
                                                                           {8 * kMiB, 12 * kMiB},
                                                                           {INT32_MAX - 1, INT32_MAX}}) {
    EXPECT_EQ(ByteBufAllocator::calculateNewCapacity(wanted, INT32_MAX), expected);
  }
  EXPECT_EQ(Unpooled::buffer(1, 100).writeZero(70).capacity(), 100);
  EXPECT_EQ(Unpooled::buffer(0).writeBytes("0123456789012345678901234567890").capacity(), 64);
  ByteBuf reserved = Unpooled::buffer(0);
  reserved.writeCharSequence("0123456789012345678901234567890");
  EXPECT_EQ(reserved.capacity(), 128);

  ByteBuf pooled = ByteBufAllocator::defaultAllocator().buffer(130);
  const std::byte* before = pooled.writableSpan().data();
  EXPECT_EQ(pooled.writeZero(160).capacity(), 160);
  EXPECT_EQ(pooled.readableSpan().data(), before);

  ByteBuf limited = Unpooled::buffer(1, 10);
  EXPECT_EQ(limited.ensureWritable(11, true), 3);
  EXPECT_EQ(limited.capacity(), 10);
  EXPECT_THROW(Unpooled::buffer(2, 1), IllegalArgumentException);
  EXPECT_THROW(Unpooled::buffer(-1), IllegalArgumentException);
}

TEST(ByteBuf, HugeBufferMovesLogarithmicallyOften) {
  ByteBuf buf = ByteBufAllocator::defaultAllocator().buffer(4 << 20);
  int moves = 0;
  for (int step = 1; step < 16; ++step) {
    const std::byte* before = buf.readableSpan().data();
    buf.writerIndex(buf.capacity()).writeByte(step);
    EXPECT_EQ(buf.capacity(), (step + 1) << 22);
    moves += buf.readableSpan().data() != before;
  }
  EXPECT_EQ(moves, 4);
  EXPECT_EQ(buf.getByte(4 << 20), 1);
}

TEST(ByteBuf, GrowthLeavesOtherOwnersTheOldBytes) {
  ByteBuf buf = ByteBufAllocator::defaultAllocator().buffer(3).writeBytes("abc");
  ByteBuf twin = buf.duplicate();
  EXPECT_TRUE(buf.isShared());
  buf.writeByte('1').setByte(0, 'A');
  twin.writeByte('2');
  EXPECT_EQ(text(buf) + " " + text(twin), "Abc1 abc2");
  EXPECT_FALSE(buf.isShared());
}

TEST(ByteBuf, DiscardsSomeOnlyPastHalfway) {
  ByteBuf buf = of("01234567");
  EXPECT_EQ(buf.skipBytes(3).discardSomeReadBytes().readerIndex(), 3);
  EXPECT_EQ(buf.skipBytes(1).discardSomeReadBytes().readerIndex(), 0);
  EXPECT_EQ(buf.readableView(), "4567");
  EXPECT_EQ(buf.setIndex(1, 1).discardSomeReadBytes().writerIndex(), 0);
}

TEST(ByteBuf, SurvivesRelocationByMemcpy) {
  alignas(ByteBuf) std::byte from[sizeof(ByteBuf)];
  alignas(ByteBuf) std::byte to[sizeof(ByteBuf)];
  new (from) ByteBuf(of("abc"));
  std::memcpy(to, from, sizeof(ByteBuf));
  std::memset(from, 0xFF, sizeof(ByteBuf));
  auto* moved = std::launder(reinterpret_cast<ByteBuf*>(to));
  EXPECT_EQ(moved->readableView(), "abc");
  moved->~ByteBuf();
}

TEST(ByteBuf, ForeignStorageIsDisposedOncePerUse) {
  struct Slot : internal::BufferStorage {
    char bytes[3] = {'a', 'b', 'c'};
    int returns = 0;
  } slot;
  const auto giveBack = [](internal::BufferStorage& self) noexcept { ++static_cast<Slot&>(self).returns; };
  ByteBuf tail = slot.wrap(MutableBytes(slot.bytes), 3, giveBack).slice(1, 2);
  EXPECT_EQ(tail.readableView().data(), slot.bytes + 1);
  EXPECT_EQ(slot.returns, 0);
  tail = {};
  EXPECT_EQ(slot.returns, 1);
  const ByteBuf grown = slot.wrap(MutableBytes(slot.bytes), 100, giveBack).writeByte('d');
  EXPECT_EQ(slot.returns, 2);
  EXPECT_EQ(grown.readableView(), "abcd");
}

TEST(ByteBuf, AssignSliceGivesWhatSliceDoes) {
  const ByteBuf source = Unpooled::copiedBuffer("abcdef");
  const ByteBuf other = Unpooled::copiedBuffer("xyz");
  ByteBuf slice;
  slice.assignSlice(source, 1, 2);
  EXPECT_EQ(slice.readString(2), "bc");
  slice.assignSlice(source.asReadOnly(), 2, 4);
  EXPECT_EQ(slice.readableView(), "cdef");
  EXPECT_TRUE(slice.isReadOnly());
  slice.assignSlice(slice, 1, 2);
  EXPECT_EQ(slice.readableView(), "de");
  EXPECT_EQ(source.refCnt(), 2);
  EXPECT_THROW(slice.assignSlice(source, 5, 2), IndexOutOfBoundsException);
  slice.assignSlice(other, 0, 3);
  EXPECT_EQ(source.refCnt(), 1);
  EXPECT_THROW(ByteBuf().assignSlice(ByteBuf(), 0, 0), IllegalReferenceCountException);
}

TEST(ByteBuf, PrintsItsIndexes) {
  EXPECT_EQ(fmt::format("{}", Unpooled::buffer(8, 16).writeInt(1).skipBytes(1)),
            "ByteBuf(ridx: 1, widx: 4, cap: 8/16)");
  std::ostringstream out;
  out << Unpooled::wrappedBuffer(of("a"), of("b")).asReadOnly();
  EXPECT_EQ(out.str(), "CompositeByteBuf(ridx: 0, widx: 2, cap: 2, components: 2, read-only)");
}

TEST(CompositeByteBuf, AddsAndRemovesComponents) {
  CompositeByteBuf buf = Unpooled::compositeBuffer();
  buf.addComponent(of("-ab").skipBytes(1));
  EXPECT_FALSE(buf.isReadable());
  buf.writerIndex(2).addComponents(true, of("cde"), Unpooled::emptyBuffer(), of("f")).addComponent(true, 0, of("_"));
  EXPECT_EQ(layout(buf), "_|ab|cde|f");
  EXPECT_EQ(buf.numComponents(), 5);
  EXPECT_EQ(buf.toComponentIndex(6), 4);
  EXPECT_EQ(buf.toByteIndex(2), 3);
  EXPECT_EQ(buf.componentAtOffset(5).readableView(), "cde");
  EXPECT_EQ(layout(buf.removeComponent(1)), "_|cde|f");
  EXPECT_EQ(layout(buf.addFlattenedComponents(true, buf.slice(2, 3))), "_|cde|f|de|f");
  EXPECT_EQ(layout(buf.consolidate(1, 3)), "_|cdef|de|f");

  ByteBuf refused = of("kept");
  EXPECT_THROW(buf.addComponent(9, std::move(refused)), IndexOutOfBoundsException);
  EXPECT_EQ(refused.readableView(), "kept");  // NOLINT(bugprone-use-after-move)
  EXPECT_THROW(buf.removeComponents(1, INT32_MAX), IndexOutOfBoundsException);
  EXPECT_THROW(buf.component(4), IndexOutOfBoundsException);
  EXPECT_THROW(Unpooled::compositeBuffer(0), IllegalArgumentException);
}

TEST(CompositeByteBuf, ConsolidatesPastItsLimit) {
  CompositeByteBuf buf = Unpooled::compositeBuffer(2);
  EXPECT_EQ(layout(buf.addComponents(true, of("a"), of("b"))), "a|b");
  EXPECT_EQ(layout(buf.addComponent(true, of("c"))), "abc");
}

TEST(CompositeByteBuf, CopiesLinearlyWhileComponentsComeAtItsEnds) {
  for (const std::string_view ends : {"back", "front", "both"}) {
    for (const int32_t count : {1'000, 10'000}) {
      CompositeByteBuf buf = Unpooled::compositeBuffer();
      std::deque<int32_t> model;
      ByteBuf joined = of("");  // An owner that stays must not force a copy.
      int64_t movedBytes = 0;
      for (int32_t i = 0; i < count; ++i) {
        const bool atFront = ends == "front" || (ends == "both" && i % 100 < 50);
        buf.addComponent(true, atFront ? 0 : buf.numComponents(), Unpooled::buffer(1024).writeInt(i).writeZero(1020));
        model.insert(atFront ? model.begin() : model.end(), i);
        ASSERT_LE(buf.numComponents(), buf.maxNumComponents());
        if (buf.numComponents() > 1) continue;
        const int32_t ownersOfPrevious = joined.refCnt();
        joined = buf.component(0);
        if (ownersOfPrevious == 1) movedBytes += buf.capacity();
      }
      EXPECT_LE(movedBytes, int64_t{4} * buf.capacity()) << ends;
      for (int32_t i = 0; i < count; ++i) ASSERT_EQ(buf.getInt(i * 1024), model[i]);
    }
  }
}

TEST(CompositeByteBuf, AJoinInPlaceLeavesOtherOwnersTheirBytes) {
  PooledByteBufAllocator alloc;
  CompositeByteBuf buf = alloc.compositeBuffer(1);
  const int64_t whenEmpty = alloc.metric().liveBytes;
  buf.addComponents(true, of("0123"), of("4567"));
  {
    CompositeByteBuf twin = buf.duplicate();
    EXPECT_EQ(layout(buf.addComponent(true, of("a"))), "01234567a");
    EXPECT_EQ(layout(twin.addComponent(true, of("b"))), "01234567b");
    const CompositeByteBuf whole = buf.slice();
    EXPECT_EQ(layout(buf.capacity(4).addComponent(true, of("c"))), "0123c");
    EXPECT_EQ(layout(whole), "01234567a");
  }
  buf.skipBytes(5).discardReadComponents();
  EXPECT_EQ(alloc.metric().liveBytes, whenEmpty);
}

TEST(CompositeByteBuf, RefusesToPassTheLargestCapacity) {
  const ByteBuf part = Unpooled::buffer(1 << 20).writerIndex(1 << 20);
  CompositeByteBuf buf = Unpooled::compositeBuffer(INT32_MAX);
  for (int i = 0; i < 2047; ++i) buf.addComponent(true, part.retain());
  EXPECT_THROW(buf.addComponent(true, part.retain()), IllegalArgumentException);
  EXPECT_THROW(Unpooled::copiedBuffer(buf, buf), IllegalArgumentException);
  EXPECT_EQ(buf.readableBytes(), 2047 << 20);
}

TEST(CompositeByteBuf, DiscardReleasesWhatWasRead) {
  const ByteBuf first = of("ab");
  CompositeByteBuf buf = Unpooled::wrappedBuffer(first.retain(), of("cde"), of("f"));
  buf.skipBytes(3).discardReadComponents();
  EXPECT_FALSE(first.isShared());
  EXPECT_EQ(buf.readerIndex(), 1);
  EXPECT_EQ(buf.discardReadBytes().capacity(), 3);
  EXPECT_EQ(layout(buf), "de|f");
  EXPECT_EQ(buf.skipBytes(3).discardReadComponents().numComponents(), 0);
}

TEST(CompositeByteBuf, JoinCopiesOnlyAcrossComponents) {
  const ByteBuf body = of("body!");
  CompositeByteBuf buf = Unpooled::wrappedBuffer(of("head"), body.retain());
  EXPECT_EQ(buf.join().readableView(), "headbody!");
  ByteBuf joined = buf.setIndex(4, 8).join();
  EXPECT_EQ(joined.readableView().data(), body.readableView().data());
  EXPECT_EQ(joined.writeByte('?').readableView(), "body?");
  EXPECT_EQ(body.readableView(), "body!");
  EXPECT_EQ(buf.decompose(3, 2).at(1).readableView().data(), body.readableView().data());
}

TEST(CompositeByteBuf, KeepsReadOnlyBytesIntact) {
  CompositeByteBuf buf = Unpooled::wrappedBuffer(of("ab"), of("cd").asReadOnly());
  EXPECT_THROW(buf.clear().writeInt(0), ReadOnlyBufferException);
  EXPECT_EQ(buf.writerIndex(), 0);
  EXPECT_EQ(text(buf.writerIndex(4)), "abcd");
  const CompositeByteBuf view = buf.asReadOnly();
  EXPECT_TRUE(view.component(0).isReadOnly());
  EXPECT_TRUE(view.decompose().at(0).isReadOnly());
  view.slice(0, 2).join().setByte(0, 'X');
  EXPECT_EQ(text(buf), "abcd");
}

TEST(CompositeByteBuf, FollowsAStringThroughRandomEdits) {
  std::mt19937 random(1);
  CompositeByteBuf buf = ByteBufAllocator::defaultAllocator().compositeBuffer(8);
  std::string model;
  for (int step = 0; step < 5000; ++step) {
    const std::string bytes(random() % 9, static_cast<char>('a' + step % 26));
    const auto count = static_cast<int32_t>(random() % (model.size() + 1));
    switch (random() % 6) {
      case 0:
        buf.capacity(buf.writerIndex()).addComponent(true, of(bytes));
        model += bytes;
        break;
      case 1:
        buf.writeBytes(bytes);
        model += bytes;
        break;
      case 2:
        ASSERT_EQ(text(buf.readSlice(count)), model.substr(0, count));
        model.erase(0, count);
        break;
      case 3:
        random() % 2 == 0 ? buf.discardReadBytes() : buf.discardReadComponents();
        break;
      case 4:
        buf = buf.duplicate();
        break;
      default:
        buf.setZero(buf.readerIndex(), count);
        model.replace(0, count, count, '\0');
    }
    ASSERT_EQ(text(buf), model) << "step " << step;
  }
}

TEST(Unpooled, CopiesAndWraps) {
  std::string owned(100, 'w');
  const char* address = owned.data();
  const ByteBuf wrapped = Unpooled::wrappedBuffer(std::move(owned));
  EXPECT_EQ(wrapped.readableView().data(), address);
  EXPECT_EQ(wrapped.maxCapacity(), 100);
  EXPECT_EQ(Unpooled::wrappedBuffer("short").readableView(), "short");
  EXPECT_EQ(Unpooled::copiedBuffer(of("-a").skipBytes(1), of("b")).readableView(), "ab");
  EXPECT_EQ(ByteBufUtil::hexDump(Unpooled::copiedBuffer("é", CharsetUtil::kUtf16)), "feff00e9");
  EXPECT_EQ(ByteBufUtil::hexDump(Unpooled::copyShort(1, -1)), "0001ffff");
  EXPECT_EQ(Unpooled::copyDouble(0.5).readDouble(), 0.5);
  EXPECT_EQ(Unpooled::buffer(4096).getLong(4088), 0);
  EXPECT_FALSE(Unpooled::emptyBuffer().retain().isReadable());
  EXPECT_THROW(Unpooled::emptyBuffer().writeByte(1), IndexOutOfBoundsException);
}

TEST(ByteBufUtil, Dumps) {
  const ByteBuf buf = of("-0123456789abcde\x7F\xFF\n").skipBytes(1);
  EXPECT_EQ(ByteBufUtil::hexDump(buf, 15, 4), "657fff0a");
  EXPECT_EQ(ByteBufUtil::prettyHexDump(buf),
            "         +-------------------------------------------------+\n"
            "         |  0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f |\n"
            "+--------+-------------------------------------------------+----------------+\n"
            "|00000000| 30 31 32 33 34 35 36 37 38 39 61 62 63 64 65 7f |0123456789abcde.|\n"
            "|00000010| ff 0a                                           |..              |\n"
            "+--------+-------------------------------------------------+----------------+");
  EXPECT_EQ(ByteBufUtil::prettyHexDump(buf, 3, 0), "");
  EXPECT_EQ(ByteBufUtil::decodeHexDump("7FfF0a"), ByteBufUtil::getBytes(buf, 16, 3));
  for (const char* bad : {"a", "0g", "-1", " 1"}) {
    EXPECT_THROW(ByteBufUtil::decodeHexDump(bad), IllegalArgumentException) << bad;
  }
}

TEST(ByteBufUtil, SearchesComparesAndWrites) {
  ByteBuf haystack = of("abab-abac").skipBytes(1);
  EXPECT_EQ(ByteBufUtil::indexOf(of("aba"), haystack), 5);
  EXPECT_EQ(ByteBufUtil::indexOf(of("acx"), haystack), -1);
  EXPECT_TRUE(ByteBufUtil::equals(haystack, 0, haystack, 5, 3));
  EXPECT_FALSE(ByteBufUtil::equals(haystack, 0, haystack, 5, 4));
  EXPECT_FALSE(ByteBufUtil::equals(haystack, 0, haystack, 0, INT32_MAX));
  EXPECT_EQ(ByteBufUtil::swapMedium(0x0102F3), -0x0CFDFF);
  EXPECT_EQ(ByteBufUtil::readBytes(haystack.alloc(), haystack, 2).readableView(), "ba");
  EXPECT_EQ(ByteBufUtil::writeAscii(haystack.alloc(), "a€").readableView(), "a?");
  EXPECT_TRUE(ByteBufUtil::isText(of("é")));
  EXPECT_FALSE(ByteBufUtil::isText(of("é"), 0, 1));
  EXPECT_FALSE(ByteBufUtil::isText(of("é"), CharsetUtil::kUsAscii));
}

TEST(CharsetUtil, ReplacesWhatIsMalformed) {
  const std::vector<std::array<std::string_view, 2>> utf8 = {{"a😀\xF4\x8F\xBF\xBF", "a😀\U0010FFFF"},
                                                             {"\xC0\x80", "\uFFFD\uFFFD"},
                                                             {"\xE2\x82z", "\uFFFDz"},
                                                             {"\xED\xA0\x80", "\uFFFD"},
                                                             {"\xE0\x80", "\uFFFD\uFFFD"},
                                                             {"\xF4\x90", "\uFFFD\uFFFD"},
                                                             {"\xF0\x9F\x98", "\uFFFD"}};
  for (const auto& [bytes, expected] : utf8) {
    EXPECT_EQ(CharsetUtil::decode(bytes, CharsetUtil::kUtf8), expected);
    EXPECT_EQ(CharsetUtil::isWellFormed(bytes, CharsetUtil::kUtf8), bytes == expected);
  }
  EXPECT_EQ(ByteBufUtil::hexDump(CharsetUtil::encode("😀", CharsetUtil::kUtf16Be)), "d83dde00");
  EXPECT_EQ(CharsetUtil::decode("\xFF\xFE\x3D\xD8\x01\xDE", CharsetUtil::kUtf16), "😁");
  EXPECT_EQ(CharsetUtil::decode("\xFE\xFF\x20\xAC\xDE\x01\x20", CharsetUtil::kUtf16), "€\uFFFD\uFFFD");
  EXPECT_EQ(CharsetUtil::encode("", CharsetUtil::kUtf16), "");
}

TEST(ByteBufHolder, CopiesAndDuplicatesItsContent) {
  const Ref<DefaultByteBufHolder> holder = make<DefaultByteBufHolder>(of("abc"));
  const Ref<ByteBufHolder> copy = holder->copy();
  EXPECT_TRUE(*copy.as<DefaultByteBufHolder>() == *holder);
  holder->duplicate()->content().setByte(0, 'A').skipBytes(2);
  EXPECT_EQ(holder->content().readableView(), "Abc");
  EXPECT_EQ(copy->content().readableView(), "abc");
  EXPECT_EQ(fmt::format("{}", holder->replace(of("z"))), "DefaultByteBufHolder(ByteBuf(ridx: 0, widx: 1, cap: 1))");
}

TEST(ByteBufInputStreamTest, ReadsInStepWithItsBufferAndStopsAtItsLength) {
  ByteBuf buf = of("..42 line\n\xff\x01rest|beyond");
  ByteBufInputStream in(buf.skipBytes(2), 14);
  int number = 0;
  std::string line;
  ASSERT_TRUE(std::getline(in >> number, line));
  EXPECT_EQ(fmt::format("{},{},{},{}", number, line, in.readBytes(), buf.readerIndex()), "42, line,8,10");
  EXPECT_EQ(in.peek(), 0xff);
  EXPECT_EQ(in.get(), 0xff);
  EXPECT_EQ(buf.readByte(), 1);
  EXPECT_EQ(in.available(), 4);
  std::string rest(10, '.');
  EXPECT_TRUE(in.read(rest.data(), 10).eof());
  EXPECT_EQ(rest, "rest......");
  EXPECT_EQ(buf.readableView(), "|beyond");
  EXPECT_THROW(ByteBufInputStream(buf, 8), IndexOutOfBoundsException);
  EXPECT_THROW(ByteBufInputStream(buf, -1), IllegalArgumentException);
}

TEST(ByteBufInputStreamTest, SeeksWithinItsOwnBytes) {
  ByteBufInputStream in(of("..abcd|").skipBytes(2), 4);
  EXPECT_EQ(in.seekg(-1, std::ios::end).get(), 'd');
  EXPECT_EQ(in.unget().putback('c').tellg(), 2);
  EXPECT_EQ(in.seekg(0).get(), 'a');
  for (const std::streamoff outside : {-2, 4}) {
    EXPECT_TRUE(in.seekg(outside, std::ios::cur).fail());
    in.clear();
  }
  EXPECT_EQ(in.rdbuf()->sputbackc('x'), EOF);
  EXPECT_EQ(in.rdbuf()->sungetc(), 'a');
  EXPECT_EQ(in.rdbuf()->sungetc(), EOF);
  in.buffer().release();
  EXPECT_THROW(in.get(), IllegalReferenceCountException);
}

TEST(ByteBufOutputStreamTest, AppendsInStepWithItsBufferAndLosesNothingInSilence) {
  ByteBuf buf = Unpooled::buffer(1, 12);
  ByteBufOutputStream out(buf.writeBytes(">"));
  (out << "n=" << 42).put('\xff');
  buf.writeByte('!');
  out << '\n' << std::flush;
  EXPECT_EQ(buf.readableView(), ">n=42\xff!\n");
  EXPECT_EQ(out.writtenBytes(), 7);
  EXPECT_EQ(out.tellp(), 7);
  EXPECT_THROW(out << "too long", IndexOutOfBoundsException);

  ByteBufOutputStream owning(Unpooled::buffer());
  owning << ByteBufInputStream(buf).rdbuf();
  EXPECT_EQ(owning.buffer().readableView(), ">n=42\xff!\n");
  EXPECT_TRUE(owning.seekp(0).fail());
}

}  // namespace
}  // namespace netty
