// IoUringChannelOption: Linux's socket options, which are the same on either transport.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_option.h"

namespace netty {

using IoUringChannelOption = EpollChannelOption;

}  // namespace netty
