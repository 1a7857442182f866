// Http2RecentResets remembers, in bounded memory, the streams that our side has reset. The peer's frames on those
// streams may have crossed the reset, whereas a frame on any other closed stream is a fault.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class Http2RecentResets {
 public:
  void add(int32_t id) {
    if (mayInclude(id)) return;
    ids_.insert(std::ranges::upper_bound(ids_, id), id);
    if (ids_.size() <= kCapacity) return;
    highestForgotten_ = ids_.front();
    ids_.erase(ids_.begin());
  }
  // Every stream that is as old as a forgotten one has the benefit of the doubt.
  bool mayInclude(int32_t id) const { return id <= highestForgotten_ || std::ranges::binary_search(ids_, id); }

 private:
  static constexpr size_t kCapacity = 128;

  std::vector<int32_t> ids_;  // In ascending order.
  int32_t highestForgotten_ = 0;
};

}  // namespace netty::internal
