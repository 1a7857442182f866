#include "netty_cpp/buffer/resource_leak_detector.h"

#include <algorithm>
#include <chrono>
#include <new>
#include <random>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/buffer/internal/buffer_sampler.h"
#include "netty_cpp/buffer/internal/buffer_source.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/internal/stack_trace.h"

namespace netty {
namespace {

using internal::BufferStorage;
using Level = ResourceLeakDetector::Level;

struct Sample {
  BufferStorage::Disposer disposer;  // The storage's own.
  int32_t size;
  std::chrono::steady_clock::time_point made;
  internal::StackTrace stack;
  std::string lastHolder;
};

struct Samples {
  internal::Mutex mutex;
  absl::flat_hash_map<const BufferStorage*, Sample> live ABSL_GUARDED_BY(mutex);
  Level level ABSL_GUARDED_BY(mutex) = Level::kDisabled;
};

Samples& samples() {
  static auto* const all = new Samples;  // Never destroyed: buffers may be released while the process exits.
  return *all;
}

constinit std::atomic<bool> samplesEach = false;

// Stands in for the disposer of sampled storage, which is also what marks the storage as sampled.
void disposeSampled(BufferStorage& storage) noexcept {
  Samples& all = samples();
  internal::MutexLock lock(all.mutex);
  const BufferStorage::Disposer own = all.live.extract(&storage).mapped().disposer;
  lock.unlock();
  own(storage);
}

// A fixed step could keep missing one of the buffers that each request makes.
bool isNextSampled() {
  static thread_local std::minstd_rand random;
  return samplesEach.load(std::memory_order_relaxed) || random() % ResourceLeakDetector::kSamplingInterval == 0;
}

}  // namespace

constinit std::atomic<bool> internal::samplesBuffers = false;

[[gnu::noinline]] void internal::sampleSlowly(BufferStorage& storage) noexcept {
  if (storage.disposer() == nullptr || !isNextSampled()) return;
  try {
    Sample sample{storage.disposer(), storage.size(), std::chrono::steady_clock::now(), StackTrace::capture(1), {}};
    Samples& all = samples();
    const MutexLock lock(all.mutex);
    all.live.emplace(&storage, std::move(sample));
    storage.replaceDisposer(&disposeSampled);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a sample is never needed.
  }
}

void ResourceLeakDetector::setLevel(Level level) {
  Samples& all = samples();
  const internal::MutexLock lock(all.mutex);
  all.level = level;
  samplesEach = level == Level::kParanoid;
  internal::samplesBuffers = level != Level::kDisabled;
  internal::BufferSource::useShortcut(level == Level::kDisabled);
}

Level ResourceLeakDetector::getLevel() {
  if (!internal::samplesBuffers.load(std::memory_order_relaxed)) return Level::kDisabled;
  Samples& all = samples();
  const internal::MutexLock lock(all.mutex);
  return all.level;
}

bool ResourceLeakDetector::isSampled(const ByteBuf& buffer) {
  return buffer.isValid() && buffer.storageOrNull()->disposer() == &disposeSampled;
}

void ResourceLeakDetector::touch(const ByteBuf& buffer, std::string_view hint) {
  if (!isSampled(buffer)) return;
  Samples& all = samples();
  const internal::MutexLock lock(all.mutex);
  all.live.at(buffer.storageOrNull()).lastHolder = hint;
}

std::string ResourceLeakDetector::report(int32_t maxBuffers) {
  internal::checkAtLeast(0, maxBuffers, "maxBuffers");
  Samples& all = samples();
  internal::MutexLock lock(all.mutex);
  int64_t bytes = 0;
  std::vector<const Sample*> byAge;
  for (const auto& [storage, sample] : all.live) {
    bytes += sample.size;
    byAge.push_back(&sample);
  }
  const auto end = byAge.begin() + std::min<ptrdiff_t>(maxBuffers, std::ssize(byAge));
  std::ranges::partial_sort(byAge.begin(), end, byAge.end(), {}, &Sample::made);
  std::vector<Sample> oldest;
  std::for_each(byAge.begin(), end, [&](const Sample* sample) { oldest.push_back(*sample); });
  const Level level = all.level;
  lock.unlock();  // Finding the names of functions is slow.

  std::string text = fmt::format("{} sampled buffers of {} bytes are alive; {}\n", byAge.size(), bytes,
                                 level == Level::kDisabled   ? "sampling is off"
                                 : level == Level::kParanoid ? "each buffer is sampled"
                                                             : fmt::format("one in {} is sampled", kSamplingInterval));
  for (const Sample& sample : oldest) {
    const std::chrono::duration<double> age = std::chrono::steady_clock::now() - sample.made;
    text += fmt::format("\n{} bytes, {:.1f} s old, last given to {}, made{}\n", sample.size, age.count(),
                        sample.lastHolder.empty() ? "no handler" : sample.lastHolder, sample.stack.toString());
  }
  return text;
}

}  // namespace netty
