// WriteBufferWaterMark: a channel turns unwritable with more than high() bytes queued, and writable below low().
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/util/formatting.h"

namespace netty {

class alignas(8) WriteBufferWaterMark {  // Aligned so that it can be atomic without a lock.
 public:
  constexpr WriteBufferWaterMark() noexcept = default;
  // Throws IllegalArgumentException unless 0 <= low <= high.
  WriteBufferWaterMark(int32_t low, int32_t high);

  constexpr int32_t low() const { return low_; }
  constexpr int32_t high() const { return high_; }
  std::string toString() const;
  bool operator==(const WriteBufferWaterMark&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const WriteBufferWaterMark& marks) {
    return H::combine(std::move(state), marks.low_, marks.high_);
  }

 private:
  int32_t low_ = 32 * 1024;
  int32_t high_ = 64 * 1024;
};

}  // namespace netty
