#include "netty_cpp/transport/adaptive_recv_byte_buf_allocator.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

// Sizes go in steps of 16 bytes up to 512, and double from there.
constexpr int32_t kSmallStep = 16;
constexpr int32_t kLastSmallSize = 512;
constexpr int32_t kStepsPerGrowth = 4;

class AdaptiveHandle final : public RecvByteBufAllocator::Handle {
 public:
  AdaptiveHandle(int32_t minimum, int32_t initial, int32_t maximum)
      : minimum_(minimum), maximum_(maximum), size_(initial) {}

  int32_t guess() const override { return size_; }

  [[gnu::hot]] void lastBytesRead(int32_t bytes) override {
    // Growing within the round saves trips to the selector on a bulk transfer.
    if (bytes == attemptedBytesRead()) record(bytes);
    Handle::lastBytesRead(bytes);
  }

  [[gnu::hot]] void readComplete() override { record(totalBytesRead()); }

 private:
  void record(int32_t bytes) {
    const int32_t smaller = std::max(minimum_, size_ > kLastSmallSize ? size_ / 2 : size_ - kSmallStep);
    // Strictly less: a buffer that a message fills exactly costs a second read, which finds nothing.
    if (bytes < smaller) {
      if (std::exchange(shrinkNext_, !shrinkNext_)) size_ = smaller;
    } else if (bytes >= size_) {
      int64_t larger = size_;
      for (int32_t step = 0; step < kStepsPerGrowth; ++step) larger += larger < kLastSmallSize ? kSmallStep : larger;
      size_ = static_cast<int32_t>(std::min<int64_t>(larger, maximum_));
      shrinkNext_ = false;
    }
  }

  const int32_t minimum_;
  const int32_t maximum_;
  int32_t size_;
  bool shrinkNext_ = false;
};

}  // namespace

AdaptiveRecvByteBufAllocator::AdaptiveRecvByteBufAllocator(int32_t minimum, int32_t initial, int32_t maximum)
    : minimum_(minimum), initial_(initial), maximum_(maximum) {
  if (minimum <= 0 || initial < minimum || maximum < initial) {
    throw IllegalArgumentException(fmt::format(
        "receive buffer sizes must be 0 < minimum <= initial <= maximum, not {}, {}, {}", minimum, initial, maximum));
  }
}

std::unique_ptr<RecvByteBufAllocator::Handle> AdaptiveRecvByteBufAllocator::newHandle() const {
  return std::make_unique<AdaptiveHandle>(minimum_, initial_, maximum_);
}

}  // namespace netty
