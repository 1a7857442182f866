#include "netty_cpp/transport/socket/server_socket_channel_config.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

bool ServerSocketChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  if (name != ChannelOption::kSoBacklog.name()) return SocketConfig::setOptionValue(name, value);
  setBacklog(ChannelOption::kSoBacklog.unwrap(value));
  return true;
}

Message ServerSocketChannelConfig::getOptionValue(std::string_view name) const {
  if (name != ChannelOption::kSoBacklog.name()) return SocketConfig::getOptionValue(name);
  return ChannelOption::kSoBacklog.wrap(backlog_);
}

ServerSocketChannelConfig& ServerSocketChannelConfig::setBacklog(int32_t backlog) {
  internal::checkAtLeast(0, backlog, "SO_BACKLOG");
  backlog_ = backlog;
  return *this;
}

}  // namespace netty
