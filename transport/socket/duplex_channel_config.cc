#include "netty_cpp/transport/socket/duplex_channel_config.h"

#include <algorithm>

#include "netty_cpp/transport/socket/internal/socket_option.h"
#include "netty_cpp/transport/socket/internal/unsent_bytes.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/socket.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

constexpr internal::SocketOption kDuplexOptions[] = {{ChannelOption::kSoSndbuf, SOL_SOCKET, SO_SNDBUF, 1}};

}  // namespace

bool DuplexChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  if (name == ChannelOption::kAllowHalfClosure.name()) {
    setAllowHalfClosure(ChannelOption::kAllowHalfClosure.unwrap(value));
  } else if (name == ChannelOption::kCloseFlushTimeoutMillis.name()) {
    setCloseFlushTimeoutMillis(ChannelOption::kCloseFlushTimeoutMillis.unwrap(value));
  } else if (name == ChannelOption::kSoLinger.name()) {
    setSoLinger(ChannelOption::kSoLinger.unwrap(value));
  } else {
    return internal::SocketOption::set(kDuplexOptions, socket(), name, value) ||
           SocketConfig::setOptionValue(name, value);
  }
  return true;
}

Message DuplexChannelConfig::getOptionValue(std::string_view name) const {
  if (name == ChannelOption::kAllowHalfClosure.name()) return ChannelOption::kAllowHalfClosure.wrap(allowHalfClosure_);
  if (name == ChannelOption::kCloseFlushTimeoutMillis.name()) {
    return ChannelOption::kCloseFlushTimeoutMillis.wrap(closeFlushTimeoutMillis_);
  }
  if (name == ChannelOption::kSoLinger.name()) return ChannelOption::kSoLinger.wrap(soLinger_);
  if (name == internal::kUnsentBytesOption.name()) {
    return internal::kUnsentBytesOption.wrap(std::max(internal::os::unsentBytes(socket().fd()), 0));
  }
  if (Message value = internal::SocketOption::get(kDuplexOptions, socket(), name)) return value;
  return SocketConfig::getOptionValue(name);
}

DuplexChannelConfig& DuplexChannelConfig::setAllowHalfClosure(bool allow) {
  allowHalfClosure_ = allow;
  return *this;
}

DuplexChannelConfig& DuplexChannelConfig::setCloseFlushTimeoutMillis(InMillis<int32_t> millis) {
  closeFlushTimeoutMillis_ = internal::checkAtLeast<int32_t>(0, millis, "CLOSE_FLUSH_TIMEOUT_MILLIS");
  return *this;
}

DuplexChannelConfig& DuplexChannelConfig::setSoLinger(InSeconds<int32_t> seconds) {
  const linger value{.l_onoff = seconds >= 0 ? 1 : 0, .l_linger = std::max<int32_t>(seconds, 0)};
  socket().setOption(SOL_SOCKET, internal::os::kLingerOption, "SO_LINGER", value);
  soLinger_ = std::max<int32_t>(seconds, -1);
  return *this;
}

}  // namespace netty
