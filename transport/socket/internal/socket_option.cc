#include "netty_cpp/transport/socket/internal/socket_option.h"

#include <algorithm>
#include <charconv>

#include "netty_cpp/transport/unix/internal/socket.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr std::string_view kNumberedPrefix = "SOCKET_OPTION:";

}  // namespace

std::string SocketOption::nameFor(int level, int option) {
  return fmt::format("{}{}:{}", kNumberedPrefix, level, option);
}

std::optional<SocketOption> SocketOption::fromName(std::string_view name) {
  if (!name.starts_with(kNumberedPrefix)) return std::nullopt;
  const char* const end = name.data() + name.size();
  int level = 0;
  int option = 0;
  std::from_chars(name.data() + kNumberedPrefix.size(), end, level);
  std::from_chars(name.data() + name.rfind(':') + 1, end, option);
  if (name != nameFor(level, option)) return std::nullopt;
  return SocketOption(ChannelOptionKey<int32_t>(name), level, option, INT32_MIN);
}

bool SocketOption::set(std::span<const SocketOption> table, Socket& socket, std::string_view name,
                       const Message& value) {
  const auto row = std::ranges::find(table, name, &SocketOption::name_);
  if (row == table.end()) return false;
  const int number =
      row->isFlag_ ? int{ChannelOptionKey<bool>(name).unwrap(value)} : ChannelOptionKey<int32_t>(name).unwrap(value);
  if (number < row->minimum_) {
    throw IllegalArgumentException(fmt::format("{} must be at least {}, not {}", name, row->minimum_, number));
  }
  socket.setOption(row->level_, row->option_, name, number);
  return true;
}

Message SocketOption::get(std::span<const SocketOption> table, const Socket& socket, std::string_view name) {
  const auto row = std::ranges::find(table, name, &SocketOption::name_);
  if (row == table.end()) return {};
  const int number = socket.getOption<int>(row->level_, row->option_, name);
  return row->isFlag_ ? ChannelOptionKey<bool>(name).wrap(number != 0) : ChannelOptionKey<int32_t>(name).wrap(number);
}

bool SocketOption::setForIp(std::span<const SocketOption> ipv4, std::span<const SocketOption> ipv6, Socket& socket,
                            std::string_view name, const Message& value) {
  const bool isSetForIpv6 = socket.family() == AF_INET6 && set(ipv6, socket, name, value);
  return socket.takesIpv4Options() ? set(ipv4, socket, name, value) : isSetForIpv6;
}

Message SocketOption::getForIp(std::span<const SocketOption> ipv4, std::span<const SocketOption> ipv6,
                               const Socket& socket, std::string_view name) {
  return get(socket.takesIpv4Options() ? ipv4 : ipv6, socket, name);
}

}  // namespace netty::internal
