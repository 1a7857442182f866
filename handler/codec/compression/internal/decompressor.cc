#include "netty_cpp/handler/codec/compression/internal/decompressor.h"

#include <atomic>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

// The handlers of a connection's streams may run on several executors.
struct Decompressor::Windows final : ReferenceCounted {
  std::atomic<int64_t> inUse = 0;
};

Decompressor::Decompressor() = default;

Decompressor::~Decompressor() {
  if (windows_) windows_->inUse -= windowInUse_;
}

void Decompressor::countWindowFor(Channel& connection) {
  static const auto key = AttributeKey<Windows>::valueOf("netty.DecompressionWindows");
  const auto fresh = make<Windows>();
  const Ref<Windows> earlier = connection.attr(key).setIfAbsent(fresh);
  windows_ = earlier ? earlier : fresh;
}

void Decompressor::noteWindowInUse(int64_t bytes) {
  if (!windows_) return;
  const int64_t growth = bytes - std::exchange(windowInUse_, bytes);
  if ((windows_->inUse += growth) <= kMaxWindowsOfConnection || growth <= 0) return;
  throw DecompressionException("the windows of the connection's compressed bodies are over the limit of " +
                               std::to_string(kMaxWindowsOfConnection) + " bytes");
}

}  // namespace netty::internal
