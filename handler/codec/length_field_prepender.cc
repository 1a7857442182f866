#include "netty_cpp/handler/codec/length_field_prepender.h"

#include <typeinfo>

#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/transport/internal/in_place_write.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

// Copying this much costs less than a second write and its promise do.
constexpr int32_t kMaxCopiedFrame = 1024;

int32_t largestLengthOf(int32_t fieldLength) {
  if ((fieldLength < 1 || fieldLength > 4) && fieldLength != 8) {
    throw IllegalArgumentException(fmt::format("lengthFieldLength must be 1, 2, 3, 4 or 8, not {}", fieldLength));
  }
  return fieldLength < 4 ? (1 << (8 * fieldLength)) - 1 : INT32_MAX;
}

template <int32_t kBytes>
void store(std::byte* field, std::endian order, int64_t length) {
  using Big = internal::WireFormat<kBytes, false>;
  using Little = internal::WireFormat<kBytes, false, std::endian::little>;
  const auto bits = static_cast<typename Big::Bits>(length);
  order == std::endian::big ? Big::encode(bits, field) : Little::encode(bits, field);
}

}  // namespace

LengthFieldPrepender::LengthFieldPrepender(std::endian byteOrder, int32_t lengthFieldLength, int32_t lengthAdjustment,
                                           bool lengthIncludesLengthFieldLength)
    : byteOrder_(byteOrder),
      lengthFieldLength_(lengthFieldLength),
      adjustment_(int64_t{lengthAdjustment} + (lengthIncludesLengthFieldLength ? lengthFieldLength : 0)),
      largestLength_(largestLengthOf(lengthFieldLength)) {}

[[gnu::always_inline]] inline void LengthFieldPrepender::storeField(std::byte* field, int64_t length) const {
  if (lengthFieldLength_ == 4) return store<4>(field, byteOrder_, length);
  if (lengthFieldLength_ == 2) return store<2>(field, byteOrder_, length);
  if (lengthFieldLength_ == 1) return store<1>(field, byteOrder_, length);
  lengthFieldLength_ == 3 ? store<3>(field, byteOrder_, length) : store<8>(field, byteOrder_, length);
}

[[gnu::flatten]] void LengthFieldPrepender::write(ChannelHandlerContext& ctx, Message msg,
                                                  const ChannelPromise& promise) {
  // A subclass may have an encode() of its own, which must see every frame.
  const ByteBuf* frame = typeid(*this) == typeid(LengthFieldPrepender) ? internal::plainBufferOf(msg) : nullptr;
  if (frame == nullptr || !frame->isValid() || frame->readableBytes() > kMaxCopiedFrame ||
      !fitsField(frame->readableBytes() + adjustment_) || internal::hasPartsInFlight(ctx)) {
    return writeEncoded(ctx, msg, promise);
  }
  const std::span<const std::byte> body = frame->readableSpan();
  const auto size = static_cast<int32_t>(body.size());
  internal::InPlaceWrite::write(ctx, lengthFieldLength_ + size, promise, [this, body](std::byte* out) {
    storeField(out, std::ssize(body) + adjustment_);
    internal::copyBytes(body, out + lengthFieldLength_);
  });
}

[[gnu::noinline]] void LengthFieldPrepender::writeEncoded(ChannelHandlerContext& ctx, Message& msg,
                                                          const ChannelPromise& promise) {
  // encode() takes a plain buffer, and joining a large composite to make one would copy it.
  const auto* composite = typeid(*this) == typeid(LengthFieldPrepender) ? msg.as<CompositeByteBuf>() : nullptr;
  const int32_t size = composite != nullptr && composite->isValid() ? composite->readableBytes() : 0;
  if (size <= kMaxCopiedFrame || !fitsField(size + adjustment_)) {
    return MessageToMessageEncoder::write(ctx, std::move(msg), promise);
  }
  MessageList parts;
  parts.add(prefixOf(ctx, size + adjustment_, 0));
  parts.add(std::move(msg));
  internal::writeParts(*this, ctx, parts, promise);
}

ByteBuf LengthFieldPrepender::prefixOf(ChannelHandlerContext& ctx, int64_t length, int32_t room) const {
  ByteBuf prefix = ctx.alloc().buffer(lengthFieldLength_ + room);
  storeField(prefix.writableSpan().data(), length);
  prefix.writerIndex(lengthFieldLength_);
  return prefix;
}

void LengthFieldPrepender::encode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) {
  const int32_t size = msg.readableBytes();
  const int64_t length = size + adjustment_;
  if (!fitsField(length)) {
    throw IllegalArgumentException(fmt::format("the length {} is not in 0 to {}, the range of a {}-byte field", length,
                                               largestLength_, lengthFieldLength_));
  }
  const bool copied = size <= kMaxCopiedFrame;
  ByteBuf first = prefixOf(ctx, length, copied ? size : 0);
  if (copied) first.writeBytes(msg.readableSpan());
  out.add(std::move(first));
  if (!copied) out.add(std::move(msg));
}

}  // namespace netty
