#include "netty_cpp/transport/group/channel_group_future.h"

#include <algorithm>
#include <atomic>

#include "netty_cpp/util/format.h"

namespace netty {
namespace {

class GroupFutureState final : public internal::ExecutorState<void> {
 public:
  GroupFutureState(EventExecutor& executor, std::vector<ChannelFuture> all)
      : ExecutorState(executor), futures(std::move(all)) {}

  void countDown() {
    if (--pending_ > 0) return;
    std::vector<ChannelGroupException::Failure> failures;
    for (const ChannelFuture& future : futures) {
      if (!future.isSuccess()) failures.emplace_back(future.channel(), future.cause());
    }
    failures.empty() ? trySuccess() : tryFailure(ChannelGroupException(std::move(failures)));
  }

  const std::vector<ChannelFuture> futures;

 private:
  // A broadcast often races with a member's close, so that failure is not worth logging.
  void reportUnobserved(const Throwable& cause) noexcept override {
    const auto isNews = [](const ChannelFuture& each) {
      return !each.isSuccess() && !each.isCancelled() && !internal::isConnectionEnd(each.cause());
    };
    if (std::ranges::any_of(futures, isNews)) ExecutorState::reportUnobserved(cause);
  }
  bool wouldDeadlock() const override {
    const auto isMine = [](const ChannelFuture& each) {
      return !each.isDone() && each.state()->executor().isCurrentThread();
    };
    return std::ranges::any_of(futures, isMine);
  }

  std::atomic<size_t> pending_ = futures.size() + 1;
};

}  // namespace

ChannelGroupException::ChannelGroupException(std::vector<Failure> failures)
    : ChannelException(fmt::format("the operation failed on {} of the group's channels", failures.size()),
                       failures.at(0).second),
      failures_(std::move(failures)) {}

ChannelGroupFuture::ChannelGroupFuture(EventExecutor& executor, std::vector<ChannelFuture> futures) {
  auto* state = new GroupFutureState(executor, std::move(futures));
  const auto promise = internal::PromiseHandle::adopt(state);
  handle_ = internal::FutureHandle(state);
  state->setUncancellable();
  for (const ChannelFuture& future : state->futures) {
    if (future.isDone()) {
      state->countDown();  // A listener would cost a trip to that channel's loop.
    } else {
      future.addListener([state, promise](const ChannelFuture&) { state->countDown(); });
    }
  }
  state->countDown();
}

std::vector<ChannelFuture>::const_iterator ChannelGroupFuture::begin() const {
  return static_cast<GroupFutureState&>(typedState()).futures.begin();
}

std::vector<ChannelFuture>::const_iterator ChannelGroupFuture::end() const {
  return static_cast<GroupFutureState&>(typedState()).futures.end();
}

ChannelFuture ChannelGroupFuture::find(const Channel& channel) const {
  const auto found =
      std::find_if(begin(), end(), [&](const ChannelFuture& each) { return &each.channel() == &channel; });
  return found != end() ? *found : ChannelFuture();
}

bool ChannelGroupFuture::isPartialSuccess() const {
  const auto count = std::count_if(begin(), end(), [](const ChannelFuture& each) { return each.isSuccess(); });
  return count > 0 && count < end() - begin();
}

bool ChannelGroupFuture::isPartialFailure() const {
  const auto count = std::count_if(begin(), end(), [](const ChannelFuture& each) { return each.state()->hasFailed(); });
  return count > 0 && count < end() - begin();
}

}  // namespace netty
