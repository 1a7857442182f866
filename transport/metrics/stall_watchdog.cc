#include "netty_cpp/transport/metrics/stall_watchdog.h"

#include <vector>

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

using namespace std::chrono_literals;
using TimePoint = internal::LoopMeter::TimePoint;

constexpr InternalLogger kLogger("netty.StallWatchdog");

struct Round {
  void operator()() {
    for (size_t i = 0; i < reported.size(); ++i) {
      const EventLoop& loop = *loops->executors()[i].as<EventLoop>();
      const TimePoint now = loop.now(), start = loop.meter().turnStart();
      if (start == TimePoint() || start == reported[i] || now - start < threshold) continue;
      const std::string activity = loop.meter().describeActivity();
      if (loop.meter().turnStart() != start) continue;  // The loop has begun another turn meanwhile.
      reported[i] = start;
      kLogger.warn("Loop {} of {} has been stuck for {} ms, now in {}", i, groupName, (now - start) / 1ms,
                   activity.empty() ? "a task or a listener" : activity);
    }
  }

  Ref<EventExecutorChooser> loops;
  std::chrono::nanoseconds threshold;
  std::string groupName;
  std::vector<TimePoint> reported{loops->executors().size()};
};

}  // namespace

StallWatchdog::StallWatchdog(EventLoopGroup& group, Duration threshold, std::string groupName) {
  if (threshold < 1ms) throw IllegalArgumentException("the threshold must be 1 ms or more");
  thread_.scheduleWithFixedDelay(Round{group.chooser(), threshold, std::move(groupName)}, threshold / 4, threshold / 4);
}

}  // namespace netty
