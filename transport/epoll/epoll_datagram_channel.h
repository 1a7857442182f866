// EpollDatagramChannel, a NioDatagramChannel that takes SO_REUSEPORT and IP_FREEBIND too.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_config.h"
#include "netty_cpp/transport/nio/nio_datagram_channel.h"

namespace netty {

class EpollDatagramChannel : public NioDatagramChannel {
 public:
  EpollDatagramChannelConfig& config() override { return linuxConfig_; }

 private:
  EpollDatagramChannelConfig linuxConfig_{*this, socket()};
};

}  // namespace netty
