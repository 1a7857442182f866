// IoUringChannelOption: Linux's socket options, which are the same on io_uring and on epoll.
#pragma once

#include "netty_cpp/transport/socket/linux_channel_option.h"

namespace netty {

using IoUringChannelOption = LinuxChannelOption;

}  // namespace netty
