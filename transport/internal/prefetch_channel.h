// For a reactor that is about to serve a socket channel.
#pragma once

#include <cstddef>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// `start` is the channel's first byte, or null.
inline void prefetchChannel(const void* start) {
  constexpr size_t kChannelBytes = 512;  // About a socket channel, with its pipeline's ends and its configuration.
  constexpr size_t kCacheLineBytes = 64;
  if (start == nullptr) return;
  for (size_t offset = 0; offset < kChannelBytes; offset += kCacheLineBytes) {
    __builtin_prefetch(static_cast<const std::byte*>(start) + offset);
  }
}

}  // namespace netty::internal
