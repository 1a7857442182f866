#include "netty_cpp/transport/kqueue/kqueue_channel_config.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include "netty_cpp/transport/unix/internal/os.h"

namespace netty {
namespace {

using internal::SocketOption;

constexpr SocketOption kReusePortOnly[] = {{KQueueChannelOption::kSoReuseport, SOL_SOCKET, SO_REUSEPORT}};

}  // namespace

std::span<const SocketOption> KQueueSocketChannelConfig::systemOptions() const {
  static const SocketOption options[] = {
      kReusePortOnly[0],
      {KQueueChannelOption::kSoSndlowat, SOL_SOCKET, SO_SNDLOWAT, 1},
      {KQueueChannelOption::kTcpNopush, IPPROTO_TCP, internal::os::kNoPushOption},
  };
  return options;
}

std::span<const SocketOption> KQueueServerSocketChannelConfig::systemOptions() const { return kReusePortOnly; }
std::span<const SocketOption> KQueueDatagramChannelConfig::systemOptions() const { return kReusePortOnly; }

}  // namespace netty
