// EpollChannelOption: Linux's socket options, which are the same on epoll and on io_uring.
#pragma once

#include "netty_cpp/transport/socket/linux_channel_option.h"

namespace netty {

using EpollChannelOption = LinuxChannelOption;

}  // namespace netty
