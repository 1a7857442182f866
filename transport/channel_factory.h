// ChannelFactory makes the channels of a bootstrap, for a class that channel<T>() cannot construct. Several threads may
// call one at once.
//
//   b.channelFactory([&] { return make<MyChannel>(settings); });
#pragma once

#include <functional>

#include "netty_cpp/transport/channel.h"

namespace netty {

template <class C = Channel>
using ChannelFactory = std::function<Ref<C>()>;

}  // namespace netty
