// ChannelMetadata, what is true of every channel of one kind.
#pragma once

#include "netty_cpp/util/requirements.h"

namespace netty {

class ChannelMetadata {
 public:
  constexpr explicit ChannelMetadata(bool hasDisconnect) : hasDisconnect_(hasDisconnect) {}

  // Whether disconnect() leaves the channel open to connect again, as with UDP.
  constexpr bool hasDisconnect() const { return hasDisconnect_; }

 private:
  bool hasDisconnect_;
};

}  // namespace netty
