// describeChannels() tells what the channels of a running group are doing, for finding out why memory grows or a
// connection hangs.
//
//   describeChannels(workers).addListener([](const Future<std::string>& report) { fmt::print("{}", report.get()); });
//
// Any thread may call it. Each loop describes its own channels in one task, which takes time in proportion to their
// number. The future never fails, and its listeners run on GlobalEventExecutor. The report names peers' addresses.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "netty_cpp/concurrent/future.h"
#include "netty_cpp/transport/event_loop_group.h"

namespace netty {

// Gives each channel's addresses, age, queued bytes, reading state and pipeline, the channel with most queued first. A
// loop that has not answered within `patience` is reported as blocked.
Future<std::string> describeChannels(EventLoopGroup& group, int32_t maxChannels = 100,
                                     Duration patience = std::chrono::seconds(1));

}  // namespace netty
