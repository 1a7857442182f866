// The count of pending bytes, and channelWritabilityChanged().
#include <algorithm>
#include <string>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

constexpr uint32_t kWaterMarkBit = 1;
constexpr int64_t kUnknownMessageSize = 8;

uint32_t userBit(int32_t index) {
  if (index < 1 || index > 31) {
    throw IllegalArgumentException("a writability index must be from 1 to 31, not " + std::to_string(index));
  }
  return uint32_t{1} << index;
}

// An empty queue is writable even if the low mark is zero.
bool isLow(int64_t bytes, WriteBufferWaterMark marks) { return bytes < marks.low() || bytes == 0; }

}  // namespace

std::optional<int64_t> ChannelOutboundBuffer::knownSizeOf(const Message& msg) {
  if (const auto* composite = msg.as<CompositeByteBuf>()) return composite->readableBytes();
  if (const auto* bytes = msg.as<ByteBuf>()) return bytes->readableBytes();
  if (const auto* holder = msg.as<ByteBufHolder>()) return holder->content().readableBytes();
  if (const auto* text = msg.as<std::string>()) return std::ssize(*text);
  return std::nullopt;
}

int64_t ChannelOutboundBuffer::pendingSizeOf(const Message& msg) {
  return knownSizeOf(msg).value_or(kUnknownMessageSize) + kEntryOverhead;
}

// A child has let go of its parent by now, so the child must not look at the family.
ChannelOutboundBuffer::~ChannelOutboundBuffer() {
  if (ownsFamily_) delete family();
}

void ChannelOutboundBuffer::joinFamilyOf(ChannelOutboundBuffer& parent) {
  if (parent.family() == nullptr) {
    parent.family_.store(new Family{parent}, std::memory_order_release);
    parent.ownsFamily_ = true;
  }
  family_.store(parent.family(), std::memory_order_release);
}

Ref<Channel> ChannelOutboundBuffer::headOfFamily() const {
  const Family* shared = familyIfChild();
  return Ref(shared != nullptr ? &shared->head.channel_ : nullptr);
}

void ChannelOutboundBuffer::addForeignBytes(int64_t size, Notify notify) {
  const int64_t left = foreignBytes_.fetch_add(size) + size;
  if (Family* shared = familyIfChild()) shared->foreignBytes.fetch_add(size, std::memory_order_relaxed);
  checkWaterMarks(size > 0, isClosed() ? Notify::kLater : notify);
  if (size > 0 || !isLow(left, waterMark()) || (unwritable_.load() & kWaterMarkBit) == 0) return;
  // The loop lowers its own count with a plain store. If it does so just now, each thread may miss the other's change,
  // and the channel would stay unwritable with nothing left to write. So the loop looks once more.
  const EventExecutor* loop = channel_.unsafe().loopOrNull();
  if (loop == nullptr || loop->inEventLoop() || isClosed()) return;
  channel_.unsafe().invokeLater([this] { checkWaterMarks(/*grew=*/false, Notify::kLater); });
}

// The bit and the foreign count are accessed in sequentially consistent order. So a thread that lowers that count
// either sees the bit, or has its change seen by the next check of the thread that sets the bit.
void ChannelOutboundBuffer::checkWaterMarks(bool grew, Notify notify) {
  const bool isAbove = (unwritable_.load() & kWaterMarkBit) != 0;
  if (grew == isAbove) return;
  const WriteBufferWaterMark marks = waterMark();
  const int64_t total = queuedBytes_.load(std::memory_order_relaxed) + foreignBytes_.load();
  if (grew ? total > marks.high() : isLow(total, marks)) setUnwritableBit(kWaterMarkBit, grew, notify);
}

void ChannelOutboundBuffer::setUnwritableBit(uint32_t bit, bool set, Notify notify) {
  const uint32_t before = set ? unwritable_.fetch_or(bit) : unwritable_.fetch_and(~bit);
  const uint32_t after = set ? before | bit : before & ~bit;
  // A handler whose own held writes keep the channel unwritable must still hear that the last switch is on again.
  const bool freesHolder = before > kWaterMarkBit && after == kWaterMarkBit && foreignBytes_ > 0;
  if ((before == 0) == (after == 0) && !freesHolder) return;
  if (notify == Notify::kNow) {
    channel_.pipeline().fireChannelWritabilityChanged();
  } else if (!isClosed()) {
    channel_.unsafe().invokeLater([this] {
      if (channel_.isRegistered()) channel_.pipeline().fireChannelWritabilityChanged();
    });
  }
}

int64_t ChannelOutboundBuffer::bytesBeforeUnwritable() const {
  if (!isWritable()) return 0;
  return std::max<int64_t>(0, waterMark().high() - totalPendingWriteBytes() + 1);
}

int64_t ChannelOutboundBuffer::bytesBeforeWritable() const {
  if (isWritable()) return 0;
  return std::max<int64_t>(0, totalPendingWriteBytes() - waterMark().low() + 1);
}

bool ChannelOutboundBuffer::getUserDefinedWritability(int32_t index) const {
  return (unwritable_.load() & userBit(index)) == 0;
}

void ChannelOutboundBuffer::setUserDefinedWritability(int32_t index, bool writable) {
  setUnwritableBit(userBit(index), !writable, Notify::kLater);
}

}  // namespace netty
