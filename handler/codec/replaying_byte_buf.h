// ReplayingByteBuf, the input of a ReplayingDecoder. It reads like a ByteBuf that holds the whole stream: a call that
// needs bytes which have not arrived unwinds decode(), to be run again later. So decode() must not swallow unknown
// exceptions with catch (...). It is valid for that call only; the slices that it gives are ordinary buffers.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/buffer/byte_buf.h"

#define NETTY_REPLAYED(Name, size)                                                   \
  auto get##Name(int32_t index) const { return need(index, size).get##Name(index); } \
  auto read##Name() { return need(size).read##Name(); }
#define NETTY_REPLAYED_BOTH_ORDERS(Name, size) NETTY_REPLAYED(Name, size) NETTY_REPLAYED(Name##LE, size)

namespace netty {
namespace internal {

// Not a std::exception, so that a decoder's own handlers let it through.
struct ReplaySignal {};

}  // namespace internal

class ReplayingByteBuf {
 public:
  ReplayingByteBuf(ByteBuf& bytes, bool ended) : bytes_(bytes), ended_(ended) {}
  ReplayingByteBuf(const ReplayingByteBuf&) = delete;

  // Until the input has ended, these claim that there is no end. The decoder's actualReadableBytes() tells the truth.
  int32_t readableBytes() const { return ended_ ? bytes_.readableBytes() : INT32_MAX - readerIndex(); }
  bool isReadable(int32_t size = 1) const { return !ended_ || bytes_.isReadable(size); }

  int32_t readerIndex() const { return bytes_.readerIndex(); }
  int32_t writerIndex() const { return bytes_.writerIndex(); }
  ReplayingByteBuf& readerIndex(int32_t index) { return after(need(index, 0).readerIndex(index)); }
  ReplayingByteBuf& markReaderIndex() { return after(bytes_.markReaderIndex()); }
  ReplayingByteBuf& resetReaderIndex() { return after(bytes_.resetReaderIndex()); }
  ReplayingByteBuf& skipBytes(int32_t length) { return after(need(length).skipBytes(length)); }

  // getX(index) and readX() for each of ByteBuf's numbers.
  NETTY_REPLAYED(Boolean, 1)
  NETTY_REPLAYED(Byte, 1)
  NETTY_REPLAYED(UnsignedByte, 1)
  NETTY_REPLAYED(Char, 2)
  NETTY_REPLAYED_BOTH_ORDERS(Short, 2)
  NETTY_REPLAYED_BOTH_ORDERS(UnsignedShort, 2)
  NETTY_REPLAYED_BOTH_ORDERS(Medium, 3)
  NETTY_REPLAYED_BOTH_ORDERS(UnsignedMedium, 3)
  NETTY_REPLAYED_BOTH_ORDERS(Int, 4)
  NETTY_REPLAYED_BOTH_ORDERS(UnsignedInt, 4)
  NETTY_REPLAYED_BOTH_ORDERS(Long, 8)
  NETTY_REPLAYED_BOTH_ORDERS(Float, 4)
  NETTY_REPLAYED_BOTH_ORDERS(Double, 8)

  ByteBuf slice(int32_t index, int32_t length) const { return need(index, length).slice(index, length); }
  ByteBuf retainedSlice(int32_t index, int32_t length) const { return slice(index, length); }
  ByteBuf copy(int32_t index, int32_t length) const { return need(index, length).copy(index, length); }
  ByteBuf readSlice(int32_t length) { return need(length).readSlice(length); }
  ByteBuf readRetainedSlice(int32_t length) { return readSlice(length); }
  ByteBuf readBytes(int32_t length) { return need(length).readBytes(length); }
  ReplayingByteBuf& readBytes(MutableBytes dst) { return after(need(std::ssize(dst)).readBytes(dst)); }
  ReplayingByteBuf& getBytes(int32_t index, MutableBytes dst) {
    return after(need(index, std::ssize(dst)).getBytes(index, dst));
  }
  std::string readCharSequence(int32_t length, Charset charset = CharsetUtil::kUtf8) {
    return need(length).readCharSequence(length, charset);
  }
  std::string getCharSequence(int32_t index, int32_t length, Charset charset = CharsetUtil::kUtf8) const {
    return need(index, length).getCharSequence(index, length, charset);
  }

  // These wait until they find something.
  int32_t bytesBefore(int32_t value) const { return found(bytes_.bytesBefore(value)); }
  int32_t forEachByte(auto&& processor) const { return found(bytes_.forEachByte(processor)); }
  // Gives -1 once `length` bytes have arrived without `value`.
  int32_t bytesBefore(int32_t length, int32_t value) const {
    if (bytes_.isReadable(length)) return bytes_.bytesBefore(length, value);
    return bytesBefore(value);
  }

 private:
  ByteBuf& need(int64_t length) const { return need(readerIndex(), length); }
  ByteBuf& need(int32_t index, int64_t length) const {
    if (index + length > writerIndex()) throw internal::ReplaySignal();
    return bytes_;
  }
  static int32_t found(int32_t result) {
    if (result < 0) throw internal::ReplaySignal();
    return result;
  }
  ReplayingByteBuf& after(const ByteBuf&) { return *this; }

  ByteBuf& bytes_;
  const bool ended_;
};

}  // namespace netty

#undef NETTY_REPLAYED_BOTH_ORDERS
#undef NETTY_REPLAYED
