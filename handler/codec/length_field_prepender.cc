#include "netty_cpp/handler/codec/length_field_prepender.h"

#include "fmt/core.h"

namespace netty {
namespace {

// Copying this much costs less than a second write and its promise do.
constexpr int32_t kMaxCopiedFrame = 1024;

}  // namespace

LengthFieldPrepender::LengthFieldPrepender(std::endian byteOrder, int32_t lengthFieldLength, int32_t lengthAdjustment,
                                           bool lengthIncludesLengthFieldLength)
    : byteOrder_(byteOrder),
      lengthFieldLength_(lengthFieldLength),
      adjustment_(int64_t{lengthAdjustment} + (lengthIncludesLengthFieldLength ? lengthFieldLength : 0)) {
  if ((lengthFieldLength < 1 || lengthFieldLength > 4) && lengthFieldLength != 8) {
    throw IllegalArgumentException(fmt::format("lengthFieldLength must be 1, 2, 3, 4 or 8, not {}", lengthFieldLength));
  }
}

void LengthFieldPrepender::encode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) {
  const int32_t size = msg.readableBytes();
  const int64_t length = size + adjustment_;
  const int64_t largest = lengthFieldLength_ < 4 ? (int64_t{1} << (8 * lengthFieldLength_)) - 1 : INT32_MAX;
  if (length < 0 || length > largest) [[unlikely]] {
    throw IllegalArgumentException(fmt::format("the length {} is not in 0 to {}, the range of a {}-byte field", length,
                                               largest, lengthFieldLength_));
  }

  const bool copied = size <= kMaxCopiedFrame;
  ByteBuf first = ctx.alloc().buffer(lengthFieldLength_ + (copied ? size : 0));
  std::byte* field = first.writableSpan().data();
  for (int32_t i = 0; i < lengthFieldLength_; ++i) {
    field[byteOrder_ == std::endian::little ? i : lengthFieldLength_ - 1 - i] =
        static_cast<std::byte>(length >> (8 * i));
  }
  first.writerIndex(lengthFieldLength_);
  if (copied) first.writeBytes(msg.readableSpan());
  out.add(std::move(first));
  if (!copied) out.add(std::move(msg));
}

}  // namespace netty
