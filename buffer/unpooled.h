// Unpooled: buffers made without an allocator at hand. They come from UnpooledByteBufAllocator::defaultAllocator().
//
//   ctx.writeAndFlush(Unpooled::copiedBuffer("PING\r\n"));

#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/buffer/composite_byte_buf.h"

namespace netty {

class Unpooled {
 public:
  Unpooled() = delete;

  // Has no capacity and cannot grow. Allocates nothing.
  static ByteBuf emptyBuffer();

  static ByteBuf buffer(int32_t initialCapacity = ByteBufAllocator::kDefaultInitialCapacity,
                        int32_t maxCapacity = ByteBufAllocator::kDefaultMaxCapacity);
  static ByteBuf directBuffer(int32_t initialCapacity = ByteBufAllocator::kDefaultInitialCapacity,
                              int32_t maxCapacity = ByteBufAllocator::kDefaultMaxCapacity) {
    return buffer(initialCapacity, maxCapacity);
  }
  static CompositeByteBuf compositeBuffer(int32_t maxNumComponents = ByteBufAllocator::kDefaultMaxComponents);

  // A copy that can grow: of bytes or UTF-8 text, of text in another character set, or of buffers' readable bytes.
  static ByteBuf copiedBuffer(ConstBytes bytes);
  static ByteBuf copiedBuffer(std::string_view text, Charset charset);
  static ByteBuf copiedBuffer(const AnyByteBuf auto& first, const AnyByteBuf auto&... rest) {
    ByteBuf result = ofSize((int64_t{first.readableBytes()} + ... + rest.readableBytes()));
    result.writeBytes(first, first.readerIndex(), first.readableBytes());
    (result.writeBytes(rest, rest.readerIndex(), rest.readableBytes()), ...);
    return result;
  }

  // Takes over a container's bytes, as a buffer that cannot grow. There is no form that borrows: a buffer may outlive
  // the call that it is passed to.
  static ByteBuf wrappedBuffer(std::string bytes);
  static ByteBuf wrappedBuffer(std::vector<uint8_t> bytes);
  static ByteBuf wrappedBuffer(std::vector<std::byte> bytes);

  // The readable bytes of one or several buffers, without a copy.
  static ByteBuf wrappedBuffer(ByteBuf buffer) { return buffer.isReadable() ? buffer.slice() : emptyBuffer(); }
  template <std::same_as<ByteBuf>... Rest>
  static CompositeByteBuf wrappedBuffer(ByteBuf first, ByteBuf second, Rest... rest) {
    CompositeByteBuf result = compositeBuffer(2 + sizeof...(rest));
    result.addComponents(true, std::move(first), std::move(second), std::move(rest)...);
    return result;
  }

  // Big-endian sequences of numbers.
  static ByteBuf copyBoolean(std::same_as<bool> auto... values) { return ofNumbers(1, kWriteBoolean, values...); }
  static ByteBuf copyShort(std::integral auto... values) { return ofNumbers(2, kWriteShort, values...); }
  static ByteBuf copyMedium(std::integral auto... values) { return ofNumbers(3, kWriteMedium, values...); }
  static ByteBuf copyInt(std::integral auto... values) { return ofNumbers(4, kWriteInt, values...); }
  static ByteBuf copyLong(std::integral auto... values) { return ofNumbers(8, kWriteLong, values...); }
  static ByteBuf copyFloat(std::floating_point auto... values) { return ofNumbers(4, kWriteFloat, values...); }
  static ByteBuf copyDouble(std::floating_point auto... values) { return ofNumbers(8, kWriteDouble, values...); }

 private:
  static constexpr auto kWriteBoolean = [](auto& out, bool value) { out.writeBoolean(value); };
  static constexpr auto kWriteShort = [](auto& out, int32_t value) { out.writeShort(value); };
  static constexpr auto kWriteMedium = [](auto& out, int32_t value) { out.writeMedium(value); };
  static constexpr auto kWriteInt = [](auto& out, int32_t value) { out.writeInt(value); };
  static constexpr auto kWriteLong = [](auto& out, int64_t value) { out.writeLong(value); };
  static constexpr auto kWriteFloat = [](auto& out, float value) { out.writeFloat(value); };
  static constexpr auto kWriteDouble = [](auto& out, double value) { out.writeDouble(value); };

  static ByteBuf ofSize(int64_t size);

  static ByteBuf ofNumbers(int64_t width, auto write, auto... values) {
    ByteBuf result = ofSize(width * int64_t{sizeof...(values)});
    (write(result, values), ...);
    return result;
  }
};

}  // namespace netty
