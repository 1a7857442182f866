// ChannelOption, the typed keys of a channel's settings.
//
//   bootstrap.option(ChannelOption::kSoKeepalive, true);
//   channel.config().setOption(ChannelOption::kWriteBufferWaterMark, {8 * 1024, 32 * 1024});
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/transport/recv_byte_buf_allocator.h"
#include "netty_cpp/transport/write_buffer_water_mark.h"
#include "netty_cpp/util/durations.h"

namespace netty {

// Keys with the same name are the same option, and must have the same type.
template <class T>
class ChannelOptionKey {
 public:
  using Argument = T;  // What the functions that set this option take.

  constexpr explicit ChannelOptionKey(std::string_view name) : name_(name) {}
  constexpr std::string_view name() const { return name_; }

  // For subclasses of ChannelConfig, which handle values of every type through one pair of virtual functions.
  Message wrap(T value) const { return Box{std::move(value)}; }
  // Throws ClassCastException if the value was wrapped by a key of another type.
  T unwrap(const Message& value) const { return value.retain().template take<Box>().value; }

 private:
  struct Box {
    T value;
  };

  std::string_view name_;
};

// An option that is a number of some unit of time. It may also be set to a duration.
template <class Period>
class ChannelTimeOptionKey : public ChannelOptionKey<int32_t> {
 public:
  using Argument = TimeCount<int32_t, Period>;
  using ChannelOptionKey::ChannelOptionKey;
};

struct ChannelOption {
  template <class T>
  using Key = ChannelOptionKey<T>;
  using MillisKey = ChannelTimeOptionKey<std::milli>;
  using SecondsKey = ChannelTimeOptionKey<std::ratio<1>>;

  // Every channel. ChannelConfig gives the defaults.
  static constexpr Key<std::reference_wrapper<ByteBufAllocator>> kAllocator{"ALLOCATOR"};
  static constexpr Key<Ref<RecvByteBufAllocator>> kRcvbufAllocator{"RCVBUF_ALLOCATOR"};
  static constexpr MillisKey kConnectTimeoutMillis{"CONNECT_TIMEOUT_MILLIS"};
  static constexpr Key<int32_t> kMaxMessagesPerRead{"MAX_MESSAGES_PER_READ"};
  static constexpr Key<int32_t> kWriteSpinCount{"WRITE_SPIN_COUNT"};
  static constexpr Key<WriteBufferWaterMark> kWriteBufferWaterMark{"WRITE_BUFFER_WATER_MARK"};
  static constexpr Key<int64_t> kMaxPendingWriteBytes{"MAX_PENDING_WRITE_BYTES"};
  static constexpr Key<bool> kAutoRead{"AUTO_READ"};
  static constexpr Key<bool> kAutoClose{"AUTO_CLOSE"};
  static constexpr Key<bool> kSingleEventexecutorPerGroup{"SINGLE_EVENTEXECUTOR_PER_GROUP"};

  // Connections.
  static constexpr Key<bool> kAllowHalfClosure{"ALLOW_HALF_CLOSURE"};
  static constexpr MillisKey kCloseFlushTimeoutMillis{"CLOSE_FLUSH_TIMEOUT_MILLIS"};

  // Sockets, as in socket(7), ip(7) and tcp(7).
  static constexpr Key<bool> kSoKeepalive{"SO_KEEPALIVE"};
  static constexpr Key<int32_t> kSoSndbuf{"SO_SNDBUF"};
  static constexpr Key<int32_t> kSoRcvbuf{"SO_RCVBUF"};
  static constexpr Key<bool> kSoReuseaddr{"SO_REUSEADDR"};
  static constexpr SecondsKey kSoLinger{"SO_LINGER"};  // A negative time turns it off.
  static constexpr Key<int32_t> kSoBacklog{"SO_BACKLOG"};
  static constexpr Key<int32_t> kIpTos{"IP_TOS"};
  static constexpr Key<bool> kTcpNodelay{"TCP_NODELAY"};  // On by default.

  // Datagram sockets.
  static constexpr Key<bool> kSoBroadcast{"SO_BROADCAST"};
  static constexpr Key<std::string> kIpMulticastIf{"IP_MULTICAST_IF"};  // An interface's name.
  static constexpr Key<int32_t> kIpMulticastTtl{"IP_MULTICAST_TTL"};
  static constexpr Key<bool> kIpMulticastLoopDisabled{"IP_MULTICAST_LOOP_DISABLED"};
};

}  // namespace netty
