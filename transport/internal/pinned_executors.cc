#include "netty_cpp/transport/internal/pinned_executors.h"

#include <utility>
#include <vector>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {
namespace {

class PinnedExecutors final : public ReferenceCounted {
 public:
  Ref<EventExecutor> of(EventExecutorChooser& group) {
    const MutexLock lock(mutex_);
    for (const auto& [known, executor] : pins_) {
      if (known.get() == &group) return executor;
    }
    return pins_.emplace_back(group, group.next()).second;
  }

 private:
  Mutex mutex_;
  std::vector<std::pair<Ref<EventExecutorChooser>, Ref<EventExecutor>>> pins_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

Ref<EventExecutor> pinnedExecutorOf(AttributeMap& channel, EventExecutorChooser& group) {
  static const auto key = AttributeKey<Ref<PinnedExecutors>>::valueOf("netty.ChannelPipeline.pinnedExecutors");
  const auto fresh = make<PinnedExecutors>();
  const Ref<PinnedExecutors> existing = channel.attr(key).setIfAbsent(fresh);
  return (existing ? existing : fresh)->of(group);
}

}  // namespace netty::internal
