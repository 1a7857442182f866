#include "netty_cpp/transport/recv_byte_buf_allocator.h"

#include <algorithm>

#include "netty_cpp/transport/channel_config.h"

namespace netty {

[[gnu::hot]] void RecvByteBufAllocator::Handle::lastBytesRead(int32_t bytes) {
  totalBytesRead_ += std::clamp(bytes, 0, INT32_MAX - totalBytesRead_);
}

[[gnu::hot]] bool RecvByteBufAllocator::Handle::continueReading(const ChannelConfig& config, bool maybeMoreData) const {
  return maybeMoreData && config.isAutoReading() && messages_ < config.getMaxMessagesPerRead();
}

}  // namespace netty
