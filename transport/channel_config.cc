#include "netty_cpp/transport/channel_config.h"

#include "netty_cpp/transport/adaptive_recv_byte_buf_allocator.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using Option = ChannelOption;

int32_t atLeast(int32_t minimum, int32_t value, const ChannelOptionKey<int32_t>& option) {
  if (value >= minimum) return value;
  throw IllegalArgumentException(fmt::format("{} must be at least {}, not {}", option.name(), minimum, value));
}

}  // namespace

internal::ByteMutex& ChannelConfig::mutex() const { return channel_.unsafe().mutex(); }

bool ChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  const auto set = [&](const auto& option, auto setter) {
    if (name == option.name()) (this->*setter)(option.unwrap(value));
    return name == option.name();
  };
  if (name == Option::kSingleEventexecutorPerGroup.name()) {
    singleEventExecutorPerGroup_ = Option::kSingleEventexecutorPerGroup.unwrap(value);
    return true;
  }
  return set(Option::kAutoRead, &ChannelConfig::setAutoRead) || set(Option::kAutoClose, &ChannelConfig::setAutoClose) ||
         set(Option::kAllocator, &ChannelConfig::setAllocator) ||
         set(Option::kRcvbufAllocator, &ChannelConfig::setRecvByteBufAllocator) ||
         set(Option::kConnectTimeoutMillis, &ChannelConfig::setConnectTimeoutMillis) ||
         set(Option::kMaxMessagesPerRead, &ChannelConfig::setMaxMessagesPerRead) ||
         set(Option::kMaxPendingWriteBytes, &ChannelConfig::setMaxPendingWriteBytes) ||
         set(Option::kWriteSpinCount, &ChannelConfig::setWriteSpinCount) ||
         set(Option::kWriteBufferWaterMark, &ChannelConfig::setWriteBufferWaterMark);
}

Message ChannelConfig::getOptionValue(std::string_view name) const {
  Message value;
  const auto get = [&](const auto& option, auto getter) {
    if (name == option.name()) value = option.wrap((this->*getter)());
  };
  get(Option::kAutoRead, &ChannelConfig::isAutoRead);
  get(Option::kAutoClose, &ChannelConfig::isAutoClose);
  get(Option::kAllocator, &ChannelConfig::getAllocator);
  get(Option::kRcvbufAllocator, &ChannelConfig::getRecvByteBufAllocator);
  get(Option::kConnectTimeoutMillis, &ChannelConfig::getConnectTimeoutMillis);
  get(Option::kMaxMessagesPerRead, &ChannelConfig::getMaxMessagesPerRead);
  get(Option::kMaxPendingWriteBytes, &ChannelConfig::getMaxPendingWriteBytes);
  get(Option::kWriteSpinCount, &ChannelConfig::getWriteSpinCount);
  get(Option::kWriteBufferWaterMark, &ChannelConfig::getWriteBufferWaterMark);
  get(Option::kSingleEventexecutorPerGroup, &ChannelConfig::isSingleEventExecutorPerGroup);
  return value;
}

ChannelConfig& ChannelConfig::setAutoRead(bool autoRead) {
  if (autoRead_.exchange(autoRead) == autoRead || channel_.unsafe().loopOrNull() == nullptr) return *this;
  if (autoRead) {
    channel_.read();
  } else {
    channel_.unsafe().autoReadCleared();
  }
  return *this;
}

[[gnu::hot]] bool ChannelConfig::isAutoReading() const { return isAutoRead() && !channel_.isReadPaused(); }

int64_t ChannelConfig::getMaxPendingWriteBytes() const { return channel_.unsafe().writeLimit().get(); }

ChannelConfig& ChannelConfig::setMaxPendingWriteBytes(int64_t bytes) {
  if (bytes < 0)
    throw IllegalArgumentException(fmt::format("MAX_PENDING_WRITE_BYTES must be at least 0, not {}", bytes));
  channel_.unsafe().writeLimit().set(bytes);
  return *this;
}

ChannelConfig& ChannelConfig::setAutoClose(bool autoClose) {
  autoClose_ = autoClose;
  return *this;
}

ByteBufAllocator& ChannelConfig::getAllocator() const { return channel_.alloc(); }

ChannelConfig& ChannelConfig::setAllocator(ByteBufAllocator& allocator) {
  channel_.unsafe().allocator().store(&allocator, std::memory_order_release);
  return *this;
}

Ref<RecvByteBufAllocator> ChannelConfig::getRecvByteBufAllocator() const {
  static RecvByteBufAllocator* const adaptive = make<AdaptiveRecvByteBufAllocator>().detach();
  const internal::ByteMutexLock lock(mutex());
  return recvAllocator_ ? recvAllocator_ : Ref(adaptive);
}

ChannelConfig& ChannelConfig::setRecvByteBufAllocator(Ref<RecvByteBufAllocator> allocator) {
  if (!allocator) throw NullPointerException("the receive buffer allocator is null");
  const internal::ByteMutexLock lock(mutex());
  std::swap(recvAllocator_, allocator);
  return *this;
}

ChannelConfig& ChannelConfig::setConnectTimeoutMillis(InMillis<int32_t> millis) {
  connectTimeoutMillis_ = atLeast(0, millis, Option::kConnectTimeoutMillis);
  return *this;
}

ChannelConfig& ChannelConfig::setMaxMessagesPerRead(int32_t count) {
  maxMessagesPerRead_ = atLeast(1, count, Option::kMaxMessagesPerRead);
  return *this;
}

ChannelConfig& ChannelConfig::setWriteSpinCount(int32_t count) {
  writeSpinCount_ = atLeast(1, count, Option::kWriteSpinCount);
  return *this;
}

WriteBufferWaterMark ChannelConfig::getWriteBufferWaterMark() const {
  return channel_.unsafe().pendingWrites().waterMark();
}

ChannelConfig& ChannelConfig::setWriteBufferWaterMark(WriteBufferWaterMark waterMark) {
  channel_.unsafe().pendingWrites().setWaterMark(waterMark);
  return *this;
}

}  // namespace netty
