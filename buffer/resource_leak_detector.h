// ResourceLeakDetector finds buffers that stay alive for too long. A buffer cannot be forgotten here, as it can in
// Java, but a queue or a cache can hold one for ever, and AddressSanitizer does not count that as a leak.
//
//   ResourceLeakDetector::setLevel(ResourceLeakDetector::Level::kSimple);  // Before the channels are made.
//   ...
//   fmt::print("{}", ResourceLeakDetector::report());
//
// A sampled buffer remembers the stack where it was made, and which handler was last given it. Handlers that were added
// while the detector was off are not recorded. It is off by default, and then costs nothing. Any thread may call it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/buffer/byte_buf.h"

namespace netty {

class ResourceLeakDetector {
 public:
  // kSimple and kAdvanced both sample one buffer in kSamplingInterval, and kParanoid takes each.
  enum class Level : uint8_t { kDisabled, kSimple, kAdvanced, kParanoid };
  static constexpr int32_t kSamplingInterval = 128;

  ResourceLeakDetector() = delete;

  // Buffers that were sampled before it is turned off stay in the report for as long as they live.
  static void setLevel(Level level);
  static Level getLevel();
  static bool isEnabled() { return getLevel() != Level::kDisabled; }

  // Whether the buffer's bytes are sampled. If so, touch() records `hint` as the last thing that had them.
  static bool isSampled(const ByteBuf& buffer);
  static void touch(const ByteBuf& buffer, std::string_view hint);

  // How many sampled buffers are alive, and the oldest of them, each with its size, age, last holder and stack.
  static std::string report(int32_t maxBuffers = 10);
};

}  // namespace netty
