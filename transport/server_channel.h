// ServerChannel, a channel that accepts others. Each arrives in channelRead() as a message that holds a Ref<Channel>.
#pragma once

#include "netty_cpp/transport/channel.h"

namespace netty {

class ServerChannel : public virtual Channel {};

}  // namespace netty
