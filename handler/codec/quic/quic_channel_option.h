// The options that only QUIC's channels have.
#pragma once

#include <string>

#include "netty_cpp/transport/channel_option.h"

namespace netty {

// Has a connection write a trace of its packets and its congestion control, in the qlog format. The loop writes the
// file itself, so this is for debugging.
struct QLogConfiguration {
  // A file, or a folder in which each connection gets a file named after its id.
  std::string path;
};

struct QuicChannelOption : ChannelOption {
  // For a stream: read QuicStreamFrames, the last of which has the FIN, in place of ByteBufs.
  static constexpr ChannelOptionKey<bool> kReadFrames{"QUIC_READ_FRAMES"};
  // For a connection, from its builder or bootstrap.
  static constexpr ChannelOptionKey<QLogConfiguration> kQlog{"QUIC_QLOG"};
};

}  // namespace netty
