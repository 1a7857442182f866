#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::internal {

bool isConnectionEnd(const Throwable& cause) {
  if (cause.is<ClosedChannelException>() || cause.is<ChannelOutputShutdownException>()) return true;
  const auto* io = cause.as<IOException>();
  if (io == nullptr || cause.is<ConnectException>()) return false;
  const std::error_code code = io->code();
  return code == std::errc::connection_reset || code == std::errc::broken_pipe || code == std::errc::timed_out ||
         code == std::errc::connection_aborted || code == std::errc::not_connected;
}

}  // namespace netty::internal
