// An option that can only be read, and only on the channel's loop: how many bytes a stream socket's kernel still holds
// for the peer. The kernel may hold megabytes, and tells of room only when much of that has gone. Meanwhile nothing
// else shows that a slow peer is still reading.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel_option.h"

namespace netty::internal {

inline constexpr ChannelOptionKey<int32_t> kUnsentBytesOption{"UNSENT_BYTES"};

}  // namespace netty::internal
