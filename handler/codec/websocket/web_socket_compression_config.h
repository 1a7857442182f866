// WebSocketCompressionConfig: the settings of permessage-deflate (RFC 7692), for either side. Whatever they are, a side
// also uses the smaller window, or gives up the context, if its peer asks.
#pragma once

#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct WebSocketCompressionConfig {
  // 0 to 9.
  int32_t compressionLevel = 6;
  // For what this side sends: a window of 2^9 to 2^15 bytes, and whether each message starts afresh, which leaves an
  // idle connection with no compressor in memory.
  int32_t maxWindowBits = 15;
  bool noContextTakeover = false;
  // The same, asked of the peer, whose window may also be 2^8 bytes. A server cannot ask for a window unless the client
  // offers that.
  int32_t peerMaxWindowBits = 15;
  bool peerNoContextTakeover = false;
  // Of one message, over all of its fragments.
  int32_t maxInflatedSize = 64 * 1024 * 1024;
};

}  // namespace netty
