#include "netty_cpp/transport/internal/loop_meter.h"

#include <algorithm>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// In the order of HandlerMask's bits.
constexpr const char* kCallbacks[] = {"channelRegistered",
                                      "channelUnregistered",
                                      "channelActive",
                                      "channelInactive",
                                      "channelRead",
                                      "channelReadComplete",
                                      "userEventTriggered",
                                      "channelWritabilityChanged",
                                      "exceptionCaught",
                                      "bind",
                                      "connect",
                                      "disconnect",
                                      "close",
                                      "deregister",
                                      "read",
                                      "write",
                                      "flush",
                                      "handlerAdded",
                                      "handlerRemoved"};
static_assert(kMaskHandlerRemoved == 1 << (std::size(kCallbacks) - 1));

constinit std::atomic<int32_t> inspections = 0;
constinit Mutex inspectionMutex;  // It guards no data of its own. An inspector holds it to keep contexts alive.

}  // namespace

LoopMeter::Inspection::Inspection() noexcept { ++inspections; }
LoopMeter::Inspection::~Inspection() { --inspections; }

// A callback ends before its context is freed. So an inspector either finds it over, or holds this up. A callback's end
// is a plain store, since a fence would slow every event. An Inspection therefore has to begin well before its first
// look, as a StallWatchdog's does, for a loop that found no Inspection to have made its store visible.
void LoopMeter::awaitInspections() noexcept {
  if (inspections.load() > 0) const MutexLock lock(inspectionMutex);
}

std::string LoopMeter::describeActivity() const {
  constexpr uint64_t kEventBits = uint64_t{0xff} << kEventShift;
  const MutexLock lock(inspectionMutex);
  const uint64_t activity = activity_.load();
  if (activity == 0) return "";
  const auto& context = *reinterpret_cast<const ChannelHandlerContext*>(activity & ~kEventBits);
  return fmt::format("{} on {}", describeCallback(context, 1U << ((activity & kEventBits) >> kEventShift)),
                     context.channel());
}

std::string LoopMeter::describeCallback(const ChannelHandlerContext& context, uint32_t event) {
  return fmt::format("{}() of {}", kCallbacks[std::countr_zero(event)], context.name());
}

void LoopMeter::endTurn(TimePoint now) noexcept {
  const TimePoint start = turnStart();
  if (start == TimePoint()) return;
  const int64_t nanos = std::chrono::nanoseconds(now - start).count();
  turnStart_.store(TimePoint(), std::memory_order_relaxed);
  add(busyNanos_, nanos);
  if (nanos > longestTurnNanos_.load(std::memory_order_relaxed))
    longestTurnNanos_.store(nanos, std::memory_order_relaxed);
}

void LoopMeter::stop(TimePoint now) noexcept {
  endTurn(now);
  if (current_ == this) current_ = nullptr;  // A borrowed thread outlives its loop.
}

void LoopMeter::readInto(EventLoopMetric& metric, TimePoint now) const {
  using std::chrono::nanoseconds;
  metric.bytesRead = bytesRead_.load(std::memory_order_relaxed);
  metric.bytesWritten = bytesWritten_.load(std::memory_order_relaxed);
  metric.busyTime = nanoseconds(busyNanos_.load(std::memory_order_relaxed));
  metric.maxLag = nanoseconds(longestTurnNanos_.load(std::memory_order_relaxed));
  const TimePoint start = turnStart();
  metric.lag = start == TimePoint() ? nanoseconds() : std::max<nanoseconds>(now - start, nanoseconds());
}

}  // namespace netty::internal
