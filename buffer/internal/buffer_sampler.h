// How new storage reaches ResourceLeakDetector. Internal.
#pragma once

#include <atomic>

#include "netty_cpp/buffer/internal/buffer_storage.h"

namespace netty::internal {

extern constinit std::atomic<bool> samplesBuffers;

// Takes this storage if its turn has come. It never fails: without memory, the storage goes unsampled.
void sampleSlowly(BufferStorage& storage) noexcept;

// For storage that has just been opened.
inline void offerForSampling(BufferStorage& storage) noexcept {
  if (samplesBuffers.load(std::memory_order_relaxed)) [[unlikely]]
    sampleSlowly(storage);
}

}  // namespace netty::internal
