#include "netty_cpp/transport/write_buffer_water_mark.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

WriteBufferWaterMark::WriteBufferWaterMark(int32_t low, int32_t high) : low_(low), high_(high) {
  if (low < 0 || high < low) {
    throw IllegalArgumentException(
        fmt::format("the low water mark ({}) must be from zero to the high water mark ({})", low, high));
  }
}

std::string WriteBufferWaterMark::toString() const {
  return fmt::format("WriteBufferWaterMark(low: {}, high: {})", low_, high_);
}

}  // namespace netty
