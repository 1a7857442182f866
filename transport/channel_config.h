// ChannelConfig, a channel's settings. It is part of its channel, and any thread may use it.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/transport/channel_option.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/internal/byte_mutex.h"

namespace netty {

class Channel;

class ChannelConfig {
 public:
  explicit ChannelConfig(Channel& channel) : channel_(channel) {}
  ChannelConfig(const ChannelConfig&) = delete;
  virtual ~ChannelConfig() = default;

  // False, or nothing, if this kind of channel has no such option. Setters throw IllegalArgumentException for a value
  // that is out of range, and ChannelException if the system refuses.
  template <class Key>
  bool setOption(const Key& option, typename Key::Argument value) {
    return setOptionValue(option.name(), option.wrap(std::move(value)));
  }
  template <class T>
  std::optional<T> getOption(const ChannelOptionKey<T>& option) const {
    const Message value = getOptionValue(option.name());
    return value ? std::optional<T>(option.unwrap(value)) : std::nullopt;
  }

  // The same for a value that its key has wrapped. A subclass overrides both, and passes on what it does not know.
  virtual bool setOptionValue(std::string_view name, const Message& value);
  virtual Message getOptionValue(std::string_view name) const;

  // On by default. Turning it off stops channelRead() events until read() is called; turning it on issues a read().
  // It is the application's alone: a handler that others use stops reading with a ReadPause.
  bool isAutoRead() const { return autoRead_.load(std::memory_order_relaxed); }
  ChannelConfig& setAutoRead(bool autoRead);
  // As Channel::isAutoReading().
  bool isAutoReading() const;

  // Whether a failed write closes the channel (the default), or only shuts down its output.
  bool isAutoClose() const { return autoClose_; }
  ChannelConfig& setAutoClose(bool autoClose);

  // The pooled allocator by default. One of your own must outlive the channel.
  ByteBufAllocator& getAllocator() const;
  ChannelConfig& setAllocator(ByteBufAllocator& allocator);

  // Adaptive by default. A change counts until the channel's first read.
  Ref<RecvByteBufAllocator> getRecvByteBufAllocator() const;
  ChannelConfig& setRecvByteBufAllocator(Ref<RecvByteBufAllocator> allocator);

  // 30,000 by default; 0 waits as long as the system does.
  int32_t getConnectTimeoutMillis() const { return connectTimeoutMillis_; }
  ChannelConfig& setConnectTimeoutMillis(InMillis<int32_t> millis);

  // How many reads, and how many writes, a channel gets before others have their turn. 16 by default.
  int32_t getMaxMessagesPerRead() const { return maxMessagesPerRead_; }
  ChannelConfig& setMaxMessagesPerRead(int32_t count);
  int32_t getWriteSpinCount() const { return writeSpinCount_; }
  ChannelConfig& setWriteSpinCount(int32_t count);

  // 32 and 64 KiB by default.
  WriteBufferWaterMark getWriteBufferWaterMark() const;
  ChannelConfig& setWriteBufferWaterMark(WriteBufferWaterMark waterMark);
  int32_t getWriteBufferLowWaterMark() const { return getWriteBufferWaterMark().low(); }
  int32_t getWriteBufferHighWaterMark() const { return getWriteBufferWaterMark().high(); }

  // The most that may count against the water marks; 0 means no limit. A write that would pass it fails with
  // WriteBufferOverflowException, every later one fails too, and the channel closes at once. The default, 256 MiB,
  // refuses a write only if that much waits already, so one message of any size passes.
  int64_t getMaxPendingWriteBytes() const;
  ChannelConfig& setMaxPendingWriteBytes(int64_t bytes);

  // Whether the handlers that are added with one group all get the same executor from it. On by default.
  bool isSingleEventExecutorPerGroup() const { return singleEventExecutorPerGroup_; }

 private:
  internal::ByteMutex& mutex() const;

  // What every write needs is kept in the channel, where it takes no virtual call to reach.
  Channel& channel_;
  Ref<RecvByteBufAllocator> recvAllocator_ ABSL_GUARDED_BY(mutex());  // Null stands for the default.
  std::atomic<int32_t> connectTimeoutMillis_ = 30'000;
  std::atomic<int32_t> maxMessagesPerRead_ = 16;
  std::atomic<int32_t> writeSpinCount_ = 16;
  std::atomic<bool> autoRead_ = true;
  std::atomic<bool> autoClose_ = true;
  std::atomic<bool> singleEventExecutorPerGroup_ = true;
};

}  // namespace netty
