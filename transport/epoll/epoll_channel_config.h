// The settings of epoll's channels. Each is part of its channel, and any thread may use it.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_option.h"
#include "netty_cpp/transport/socket/linux_channel_config.h"

namespace netty {

using EpollSocketChannelConfig = LinuxSocketChannelConfig;
using EpollServerSocketChannelConfig = LinuxServerSocketChannelConfig;
using EpollDatagramChannelConfig = LinuxDatagramChannelConfig;

}  // namespace netty
