#include "netty_cpp/transport/socket/internal/socket_config.h"

#include <sys/socket.h>

#include "netty_cpp/transport/socket/internal/socket_option.h"

namespace netty::internal {
namespace {

constexpr SocketOption kSocketOptions[] = {
    {ChannelOption::kSoRcvbuf, SOL_SOCKET, SO_RCVBUF, 1},
    {ChannelOption::kSoReuseaddr, SOL_SOCKET, SO_REUSEADDR},
};

}  // namespace

bool SocketConfig::setOptionValue(std::string_view name, const Message& value) {
  if (const auto row = SocketOption::fromName(name)) return SocketOption::set({&*row, 1}, socket_, name, value);
  return SocketOption::set(kSocketOptions, socket_, name, value) ||
         SocketOption::set(systemOptions(), socket_, name, value) || ChannelConfig::setOptionValue(name, value);
}

Message SocketConfig::getOptionValue(std::string_view name) const {
  if (const auto row = SocketOption::fromName(name)) return SocketOption::get({&*row, 1}, socket_, name);
  if (Message value = SocketOption::get(kSocketOptions, socket_, name)) return value;
  if (Message value = SocketOption::get(systemOptions(), socket_, name)) return value;
  return ChannelConfig::getOptionValue(name);
}

}  // namespace netty::internal
