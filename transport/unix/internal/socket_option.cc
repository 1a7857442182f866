#include "netty_cpp/transport/unix/internal/socket_option.h"

#include <algorithm>

#include "netty_cpp/transport/unix/internal/socket.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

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

}  // namespace netty::internal
