// What every kind of buffer promises.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/buffer/byte_buf_util.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/buffer/pooled_byte_buf_allocator.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/buffer/unpooled_byte_buf_allocator.h"

namespace netty {
namespace {

constexpr int32_t kCapacity = 32;

std::string hex(const auto& buf) { return ByteBufUtil::hexDump(buf.copy()); }
std::string utf8Of(const auto& buf) { return buf.toString(CharsetUtil::kUtf8); }

// Empty parts, and parts so short that every number straddles several.
CompositeByteBuf fragmented(ByteBufAllocator& alloc, int32_t capacity) {
  CompositeByteBuf result = alloc.compositeBuffer(INT32_MAX);
  for (int32_t i = 0; result.capacity() < capacity; ++i) {
    const int32_t size = std::min(i % 4, capacity - result.capacity());
    result.addComponent(alloc.buffer(size).writeZero(size));
  }
  return result;
}

ByteBuf foreign() {
  struct Storage : internal::BufferStorage {
    std::array<std::byte, kCapacity> bytes;
  };
  auto* storage = new Storage();
  const auto dispose = [](internal::BufferStorage& self) noexcept { delete static_cast<Storage*>(&self); };
  return storage->wrap(storage->bytes, INT32_MAX, dispose).clear();
}

// Runs `check` on an empty buffer of kCapacity bytes of each kind, and then looks for leaks.
template <class Check>
void forEachKind(Check check, bool growableOnly = false) {
  PooledByteBufAllocator pooled;
  UnpooledByteBufAllocator unpooled;
  {
    std::vector<std::pair<const char*, ByteBuf>> plain;
    std::vector<std::pair<const char*, CompositeByteBuf>> composite;
    plain.emplace_back("pooled", pooled.buffer(kCapacity));
    plain.emplace_back("unpooled", unpooled.buffer(kCapacity));
    plain.emplace_back("default", ByteBufAllocator::defaultAllocator().buffer(kCapacity));
    plain.emplace_back("duplicate", pooled.buffer(kCapacity).duplicate());
    plain.emplace_back("foreign", foreign());
    plain.emplace_back("joined", unpooled.compositeBuffer().writeZero(64).slice(32, kCapacity).join());
    composite.emplace_back("composite", fragmented(pooled, kCapacity));
    composite.emplace_back("consolidating composite", unpooled.compositeBuffer(1).capacity(kCapacity));
    if (!growableOnly) {
      plain.emplace_back("slice", pooled.buffer(100).slice(3, 50).slice(5, kCapacity));
      plain.emplace_back("wrapped", Unpooled::wrappedBuffer(std::string(kCapacity, 'x')));
      composite.emplace_back("composite slice", fragmented(unpooled, 100).slice(5, kCapacity));
    }
    const auto run = [&](auto& kinds) {
      for (auto& [kind, buf] : kinds) {
        SCOPED_TRACE(kind);
        check(buf.clear());
      }
    };
    run(plain);
    run(composite);
  }
  EXPECT_EQ(pooled.metric().liveBuffers, 0);
  EXPECT_EQ(unpooled.metric().liveBuffers, 0);
}

// These keep the checks below short, and cheap to compile.
template <class Expected>
bool throws(auto action) {
  try {
    action();
  } catch (const Expected&) {
    return true;
  }
  return false;
}
#define EXPECT_OUT_OF_BOUNDS(statement) EXPECT_TRUE(throws<IndexOutOfBoundsException>([&] { statement; }))
#define EXPECT_ILLEGAL_ARGUMENT(statement) EXPECT_TRUE(throws<IllegalArgumentException>([&] { statement; }))
#define EXPECT_READ_ONLY(statement) EXPECT_TRUE(throws<ReadOnlyBufferException>([&] { statement; }))
#define EXPECT_RELEASED(statement) EXPECT_TRUE(throws<IllegalReferenceCountException>([&] { statement; }))

TEST(ByteBufContract, WritesEveryWidthInBothOrders) {
  forEachKind([](auto& buf) {
    buf.writeBoolean(true).writeByte(0x1FE).writeChar(u'\u20AC').writeShort(0x70102).writeShortLE(0x0102);
    buf.writeMedium(0x7F010203).writeMediumLE(0x7F010203).writeInt(0x01020304).writeIntLE(0x01020304);
    EXPECT_EQ(hex(buf), "01fe20ac010202010102030302010102030404030201");
    buf.clear().writeLong(0x0102030405060708).writeLongLE(0x0102030405060708).writeFloat(1.5F).writeFloatLE(-2);
    EXPECT_EQ(hex(buf), "010203040506070808070605040302013fc00000000000c0");
    buf.clear().writeDouble(1.5).writeDoubleLE(-2).setShort(1, 0xAABB).setMediumLE(9, 0xCCDDEE);
    EXPECT_EQ(hex(buf), "3faabb000000000000eeddcc000000c0");
  });
}

TEST(ByteBufContract, ReadsSignedAndUnsigned) {
  forEachKind([](auto& buf) {
    buf.writeBytes("\xF1\xF2\xF3\xF4\xF5\xF6\xF7\xF8");
    using Numbers = std::vector<int64_t>;
    EXPECT_EQ((Numbers{buf.getByte(0), buf.getShort(0), buf.getMedium(0), buf.getInt(0), buf.getLong(0)}),
              (Numbers{-0x0F, -0x0E0E, -0x0E0D0D, -0x0E0D0C0C, -0x0E0D0C0B0A090808}));
    EXPECT_EQ((Numbers{buf.getShortLE(0), buf.getMediumLE(0), buf.getIntLE(0), buf.getLongLE(0)}),
              (Numbers{-0x0D0F, -0x0C0D0F, -0x0B0C0D0F, -0x0708090A0B0C0D0F}));
    EXPECT_EQ((Numbers{buf.getUnsignedByte(0), buf.getUnsignedShort(0), buf.getUnsignedMedium(0), buf.getUnsignedInt(0),
                       buf.getUnsignedShortLE(0), buf.getUnsignedMediumLE(0), buf.getUnsignedIntLE(0), buf.getChar(0)}),
              (Numbers{0xF1, 0xF1F2, 0xF1F2F3, 0xF1F2F3F4, 0xF2F1, 0xF3F2F1, 0xF4F3F2F1, 0xF1F2}));
    EXPECT_EQ((Numbers{buf.readBoolean(), buf.readUnsignedMedium(), buf.readUnsignedShortLE(), buf.readerIndex()}),
              (Numbers{1, 0xF2F3F4, 0xF6F5, 6}));
    buf.clear().writeFloat(0.1F).writeDoubleLE(0.1).writeMedium(0x7FFFFF);
    EXPECT_EQ(buf.readFloat(), 0.1F);
    EXPECT_EQ(buf.readDoubleLE(), 0.1);
    EXPECT_EQ(buf.readMedium(), 0x7FFFFF);
  });
}

TEST(ByteBufContract, RefusesBadRangesAndChangesNothing) {
  forEachKind([](auto& buf) {
    buf.writeBytes("abcdef").skipBytes(3);
    for (const int32_t index : {-1, kCapacity - 3, INT32_MAX, INT32_MIN}) {
      EXPECT_OUT_OF_BOUNDS(buf.getInt(index));
      EXPECT_OUT_OF_BOUNDS(buf.setInt(index, 1));
      EXPECT_OUT_OF_BOUNDS(buf.setBytes(index, "1234"));
      EXPECT_OUT_OF_BOUNDS(buf.slice(index, 4));
      EXPECT_OUT_OF_BOUNDS(buf.slice(4, index));
      EXPECT_OUT_OF_BOUNDS(buf.copy(4, index));
      EXPECT_OUT_OF_BOUNDS(buf.setZero(4, index));
      EXPECT_OUT_OF_BOUNDS(buf.readerIndex(index));
      EXPECT_OUT_OF_BOUNDS(buf.readCharSequence(index));
    }
    EXPECT_OUT_OF_BOUNDS(buf.readInt());
    EXPECT_OUT_OF_BOUNDS(buf.readBytes(INT32_MAX));
    EXPECT_OUT_OF_BOUNDS(buf.writerIndex(2));
    EXPECT_OUT_OF_BOUNDS(buf.writerIndex(kCapacity + 1));
    EXPECT_OUT_OF_BOUNDS(buf.ensureWritable(INT32_MAX));
    EXPECT_OUT_OF_BOUNDS(buf.indexOf(INT32_MAX, INT32_MIN, 'a'));
    EXPECT_OUT_OF_BOUNDS(buf.indexOf(INT32_MIN, INT32_MAX, 'a'));
    EXPECT_OUT_OF_BOUNDS(buf.bytesBefore(4, INT32_MAX, 'a'));
    EXPECT_ILLEGAL_ARGUMENT(buf.skipBytes(-1));
    EXPECT_ILLEGAL_ARGUMENT(buf.readSlice(-1));
    EXPECT_ILLEGAL_ARGUMENT(buf.writeZero(-1));
    EXPECT_EQ(utf8Of(buf), "def");
    EXPECT_EQ(buf.capacity(), kCapacity);
  });
}

TEST(ByteBufContract, TransfersToAndFromMemory) {
  forEachKind([](auto& buf) {
    const std::vector<uint8_t> numbers = {1, 2};
    const char* terminated = "A";
    buf.writeBytes(numbers).writeBytes("\0\3").writeBytes(std::array{std::byte{4}}).writeBytes(terminated);
    buf.writeBytes({numbers.data(), 1}).writeBytes(std::string_view()).writeZero(2).setZero(1, 1);
    EXPECT_EQ(hex(buf), "010000030441010000");
    std::string out(3, '.');
    buf.getBytes(3, out);
    EXPECT_EQ(out, "\3\4A");
    uint8_t four[4];
    buf.readBytes(four);
    EXPECT_EQ(four[3], 3);
    EXPECT_EQ(buf.readerIndex(), 4);
  });
}

TEST(ByteBufContract, TransfersMoveOnlyTheIndexesNotGiven) {
  forEachKind([](auto& buf) {
    ByteBuf src = Unpooled::copiedBuffer("abcdefgh");
    buf.writeBytes(src, 6, 2).writeBytes(src, 3).writeBytes(Unpooled::copiedBuffer("!")).setBytes(0, src, 1);
    EXPECT_EQ(utf8Of(buf) + " " + utf8Of(src), "dhabc! efgh");
    EXPECT_OUT_OF_BOUNDS(buf.writeBytes(src, 5));
    EXPECT_OUT_OF_BOUNDS(buf.writeBytes(src, 7, 2));

    ByteBuf dst = Unpooled::buffer(5);
    buf.getBytes(5, dst, 1);
    buf.readBytes(dst, 2);
    EXPECT_OUT_OF_BOUNDS(buf.readBytes(dst, 3));
    buf.readBytes(dst).readBytes(dst, 0, 1);
    EXPECT_EQ(utf8Of(buf) + " " + utf8Of(dst), "! cdhab");
  });
}

TEST(ByteBufContract, GrowsAndKeepsItsBytes) {
  forEachKind(
      [](auto& buf) {
        const std::string bytes(129, 'g');
        buf.writeBytes("abc").writeBytes(bytes);
        EXPECT_EQ(buf.capacity(), 256);
        EXPECT_EQ(utf8Of(buf), "abc" + bytes);
        EXPECT_EQ(buf.ensureWritable(124, false), 0);
        EXPECT_EQ(buf.ensureWritable(125, false), 2);
        EXPECT_EQ(buf.ensureWritable(INT32_MAX, false), 1);
        buf.skipBytes(5).capacity(2);
        EXPECT_EQ(buf.readerIndex(), 2);
        EXPECT_EQ(utf8Of(buf.readerIndex(0)), "ab");
        EXPECT_EQ(utf8Of(buf.capacity(0).writeBytes("z")), "z");
        EXPECT_ILLEGAL_ARGUMENT(buf.capacity(-1));
      },
      /*growableOnly=*/true);
}

TEST(ByteBufContract, AppendsItsOwnBytesWhileGrowing) {
  forEachKind(
      [](auto& buf) {
        std::string expected = "0123456789abcdef";
        buf.writeBytes(expected);
        for (int round = 0; round < 9; ++round) {
          std::span<const std::byte> own;
          buf.forEachSpan([&](auto piece) { own = piece.size() > own.size() ? piece : own; });
          expected += round % 3 == 0 ? std::string(internal::asChars(own)) : expected;
          if (round % 3 == 0) buf.writeBytes(own);
          if (round % 3 == 1) buf.writeBytes(buf.slice());
          if (round % 3 == 2) buf.writeBytes(buf, 0, buf.writerIndex());
        }
        EXPECT_EQ(utf8Of(buf), expected);
      },
      /*growableOnly=*/true);
}

TEST(ByteBufContract, DiscardMovesIndexesAndMarks) {
  forEachKind([](auto& buf) {
    buf.writeBytes("abcdefgh").markWriterIndex().writeBytes("ij");
    buf.readerIndex(5).markReaderIndex().readerIndex(4).discardReadBytes();
    EXPECT_EQ(buf.readerIndex(), 0);
    EXPECT_EQ(utf8Of(buf), "efghij");
    EXPECT_EQ(utf8Of(buf.resetReaderIndex().resetWriterIndex()), "fgh");
    buf.skipBytes(1).discardReadBytes().skipBytes(1).resetReaderIndex();
    EXPECT_EQ(utf8Of(buf), "gh");
    EXPECT_EQ(utf8Of(buf.skipBytes(1).discardSomeReadBytes()), "h");
    EXPECT_OUT_OF_BOUNDS(buf.readerIndex(buf.writerIndex()).markReaderIndex().clear().resetReaderIndex());
  });
}

TEST(ByteBufContract, ADiscardLeavesOtherOwnersTheirBytes) {
  for (const int32_t read : {6, 8}) {
    for (const bool onlySome : {false, true}) {
      forEachKind([&](auto& buf) {
        const auto discardAndWrite = [&](auto& owner) {
          onlySome ? owner.discardSomeReadBytes() : owner.discardReadBytes();
          if (owner.readerIndex() < read) owner.writeBytes("XY");
          return utf8Of(owner).substr(0, 8 - read);
        };
        const std::string unread = std::string("abcdefgh").substr(read);
        auto slice = buf.writeBytes("abcdefgh").slice();
        EXPECT_EQ(discardAndWrite(slice.skipBytes(read)), unread);
        EXPECT_EQ(utf8Of(buf), "abcdefgh");
        const auto front = buf.readSlice(read);
        EXPECT_EQ(discardAndWrite(buf), unread);
        EXPECT_EQ(utf8Of(front), std::string("abcdefgh", read));
      });
    }
  }
}

TEST(ByteBufContract, SlicesShareBytesButNotIndexes) {
  forEachKind([](auto& buf) {
    buf.writeBytes("abcdefgh").skipBytes(1);
    auto slice = buf.readSlice(3);
    auto twin = buf.retain();
    ByteBuf copy = slice.copy();
    EXPECT_EQ(buf.refCnt(), 3);
    slice.setByte(0, 'B');
    twin.setByte(7, 'H').skipBytes(2);
    EXPECT_EQ(buf.toString(0, 8) + " " + utf8Of(buf) + " " + utf8Of(twin), "aBcdefgH efgH gH");
    EXPECT_EQ(utf8Of(twin.resetReaderIndex()), "efgH");
    EXPECT_EQ(slice.maxCapacity(), 3);
    EXPECT_OUT_OF_BOUNDS(slice.writeByte(0));
    EXPECT_TRUE(throws<UnsupportedOperationException>([&] { slice.capacity(2); }));
    EXPECT_EQ(utf8Of(copy.writeBytes("+")), "bcd+");
    EXPECT_EQ(utf8Of(buf.readBytes(2)), "ef");
    EXPECT_FALSE(buf.release());
    EXPECT_FALSE(twin.release());
    EXPECT_EQ(utf8Of(slice), "Bcd");
    EXPECT_TRUE(slice.release());
  });
}

TEST(ByteBufContract, ReadOnlyViewsRefuseEveryWrite) {
  forEachKind([](auto& buf) {
    auto view = buf.writeBytes("abc").asReadOnly();
    EXPECT_FALSE(view.isWritable());
    EXPECT_READ_ONLY(view.writeByte(1));
    EXPECT_READ_ONLY(view.writeBytes("x"));
    EXPECT_READ_ONLY(view.writeCharSequence("x"));
    EXPECT_READ_ONLY(view.setZero(0, 1));
    EXPECT_READ_ONLY(view.slice().setByte(0, 1));
    EXPECT_READ_ONLY(view.duplicate().setBytes(0, "x"));
    EXPECT_READ_ONLY(buf.getBytes(0, view, 1));
    EXPECT_READ_ONLY(view.skipBytes(1).discardReadBytes());
    EXPECT_READ_ONLY(view.capacity(64));
    EXPECT_EQ(view.ensureWritable(1, true), 1);
    buf.setByte(2, 'C');
    EXPECT_EQ(utf8Of(view.copy().writeByte('d')), "bCd");
    EXPECT_EQ(view.skipBytes(2).discardSomeReadBytes().writeZero(0).writerIndex(), 0);
  });
}

TEST(ByteBufContract, MovedFromAndReleasedBuffersThrow) {
  forEachKind([](auto& buf) {
    buf.writeLong(1);
    auto released = std::move(buf);
    auto& alias = released;
    released = std::move(alias);
    EXPECT_EQ(released.readableBytes(), 8);
    released.release();
    for (auto* dead : {&buf, &released}) {  // NOLINT(bugprone-use-after-move)
      EXPECT_FALSE(dead->isValid());
      EXPECT_EQ(dead->refCnt(), 0);
      EXPECT_TRUE(dead->toString().ends_with("ByteBuf(freed)"));
      EXPECT_RELEASED(dead->readableBytes());
      EXPECT_RELEASED(dead->readByte());
      EXPECT_RELEASED(dead->getByte(0));
      EXPECT_RELEASED(dead->writeByte(0));
      EXPECT_RELEASED(dead->writeBytes(""));
      EXPECT_RELEASED(dead->clear());
      EXPECT_RELEASED(dead->slice());
      EXPECT_RELEASED(dead->retain());
      EXPECT_RELEASED(dead->alloc());
      EXPECT_RELEASED(dead->release());
    }
  });
}

TEST(ByteBufContract, Searches) {
  forEachKind([](auto& buf) {
    buf.writeBytes("a:bc:d\r\n\xFF").skipBytes(2);
    using Indexes = std::vector<int32_t>;
    EXPECT_EQ((Indexes{buf.indexOf(-5, 9, ':'), buf.indexOf(2, 4, ':'), buf.indexOf(9, 0, ':'), buf.indexOf(4, 1, ':'),
                       buf.indexOf(4, 2, ':'), buf.indexOf(3, 3, 'c'), buf.indexOf(0, 9, 0xFF)}),
              (Indexes{1, -1, 4, 1, -1, -1, 8}));
    EXPECT_EQ(
        (Indexes{buf.bytesBefore(':'), buf.bytesBefore(2, ':'), buf.bytesBefore(1, 3, 'c'), buf.bytesBefore('a')}),
        (Indexes{2, -1, 2, -1}));
    EXPECT_EQ((Indexes{buf.forEachByte(ByteProcessor::kFindCrlf), buf.forEachByteDesc(ByteProcessor::kFindCrlf),
                       buf.forEachByte(6, 3, ByteProcessor::kFindNonCrlf), buf.forEachByte(ByteProcessor::kFindNul),
                       buf.forEachByte([](int8_t byte) { return byte >= 0; })}),
              (Indexes{6, 7, 8, -1, 8}));
  });
}

TEST(ByteBufContract, HoldsText) {
  forEachKind([](auto& buf) {
    EXPECT_EQ(buf.writeCharSequence("é€"), 5);
    EXPECT_EQ(buf.writeCharSequence("é€", CharsetUtil::kIso88591), 2);
    EXPECT_EQ(buf.writeCharSequence("é€", CharsetUtil::kUtf16Le), 4);
    EXPECT_EQ(hex(buf), "c3a9e282ace93fe900ac20");
    EXPECT_EQ(buf.readCharSequence(5), "é€");
    EXPECT_EQ(buf.setCharSequence(6, "!", CharsetUtil::kUsAscii), 1);
    EXPECT_EQ(buf.readCharSequence(2, CharsetUtil::kIso88591), "é!");
    EXPECT_EQ(buf.toString(CharsetUtil::kUtf16Le), "é€");
    EXPECT_EQ(buf.clear().writeCharSequence(std::string(kCapacity, 'x')), kCapacity);
  });
}

TEST(ByteBufContract, ComparesReadableBytes) {
  forEachKind([](auto& buf) {
    buf.writeBytes("-abcde\x80").skipBytes(1);
    EXPECT_TRUE(buf == Unpooled::copiedBuffer("abcde\x80"));
    EXPECT_TRUE(buf != Unpooled::copiedBuffer("abcde"));
    EXPECT_TRUE(buf > Unpooled::copiedBuffer("abcde\x7F!"));
    EXPECT_TRUE(Unpooled::copiedBuffer("abcde") < buf);
    EXPECT_EQ(buf.compareTo(buf.slice()), 0);
    EXPECT_EQ(buf.hashCode(), static_cast<int32_t>(((31U + 0x61626364) * 31 + 'e') * 31 - 128));
  });
}

}  // namespace
}  // namespace netty
