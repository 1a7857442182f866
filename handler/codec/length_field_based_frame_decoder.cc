#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

[[noreturn, gnu::noinline]] void rejectFieldLength(int32_t length) {
  throw DecoderException(fmt::format("lengthFieldLength must be 1, 2, 3, 4 or 8, not {}", length));
}

}  // namespace

LengthFieldBasedFrameDecoder::LengthFieldBasedFrameDecoder(std::endian byteOrder, int32_t maxFrameLength,
                                                           int32_t lengthFieldOffset, int32_t lengthFieldLength,
                                                           int32_t lengthAdjustment, int32_t initialBytesToStrip,
                                                           bool failFast)
    : FrameDecoder(maxFrameLength),
      byteOrder_(byteOrder),
      maxFrameLength_(internal::checkAtLeast(1, maxFrameLength, "maxFrameLength")),
      lengthFieldOffset_(internal::checkAtLeast(0, lengthFieldOffset, "lengthFieldOffset")),
      lengthFieldLength_(internal::checkAtLeast(0, lengthFieldLength, "lengthFieldLength")),
      lengthAdjustment_(lengthAdjustment),
      initialBytesToStrip_(internal::checkAtLeast(0, initialBytesToStrip, "initialBytesToStrip")),
      failFast_(failFast) {
  if (lengthFieldOffset > maxFrameLength - lengthFieldLength) {
    throw IllegalArgumentException(fmt::format("a length field of {} bytes at offset {} ends past maxFrameLength, {}",
                                               lengthFieldLength, lengthFieldOffset, maxFrameLength));
  }
}

int64_t LengthFieldBasedFrameDecoder::getUnadjustedFrameLength(ByteBuf& buffer, int32_t offset, int32_t length,
                                                               std::endian order) {
  const bool big = order == std::endian::big;
  if (big && length == 4) [[likely]]
    return buffer.getUnsignedInt(offset);
  switch (length) {
    case 1:
      return buffer.getUnsignedByte(offset);
    case 2:
      return big ? buffer.getUnsignedShort(offset) : buffer.getUnsignedShortLE(offset);
    case 3:
      return big ? buffer.getUnsignedMedium(offset) : buffer.getUnsignedMediumLE(offset);
    case 4:
      return buffer.getUnsignedIntLE(offset);
    case 8:
      return big ? buffer.getLong(offset) : buffer.getLongLE(offset);
  }
  rejectFieldLength(length);
}

Message LengthFieldBasedFrameDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in) {
  if (bytesToSkip_ > 0) [[unlikely]]
    skipLongFrame(in, false);
  const int32_t headerLength = lengthFieldOffset_ + lengthFieldLength_;
  if (!in.isReadable(headerLength)) return {};

  const int32_t start = in.readerIndex();
  const int64_t field = getUnadjustedFrameLength(in, start + lengthFieldOffset_, lengthFieldLength_, byteOrder_);
  int64_t total = 0;
  if (field < 0 || __builtin_add_overflow(field, int64_t{lengthAdjustment_} + headerLength, &total) ||
      total < headerLength) [[unlikely]] {
    rejectLength(in, field);
  }
  if (total > maxFrameLength_) [[unlikely]] {
    longFrameLength_ = bytesToSkip_ = total;
    skipLongFrame(in, true);
    return {};
  }

  const auto length = static_cast<int32_t>(total);
  if (!in.isReadable(length)) return {};
  if (length < initialBytesToStrip_) [[unlikely]]
    rejectShortFrame(in, length);
  in.skipBytes(initialBytesToStrip_);
  ByteBuf frame = extractFrame(ctx, in, start + initialBytesToStrip_, length - initialBytesToStrip_);
  in.readerIndex(start + length);
  return frame;
}

void LengthFieldBasedFrameDecoder::rejectShortFrame(ByteBuf& in, int32_t length) const {
  in.skipBytes(length);
  throw CorruptedFrameException(
      fmt::format("a frame of {} bytes is shorter than initialBytesToStrip, {}", length, initialBytesToStrip_));
}

void LengthFieldBasedFrameDecoder::rejectLength(ByteBuf& in, int64_t field) const {
  const int32_t headerLength = lengthFieldOffset_ + lengthFieldLength_;
  in.skipBytes(headerLength);
  throw CorruptedFrameException(
      fmt::format("the length field holds {}, which is impossible with lengthAdjustment {} and a header of {} bytes",
                  field, lengthAdjustment_, headerLength));
}

void LengthFieldBasedFrameDecoder::skipLongFrame(ByteBuf& in, bool justFound) {
  bytesToSkip_ = skipUpTo(in, bytesToSkip_);
  if (failFast_ ? justFound : bytesToSkip_ == 0) {
    throw TooLongFrameException(
        fmt::format("a frame of {} bytes is over the limit of {}", longFrameLength_, maxFrameLength_));
  }
}

}  // namespace netty
