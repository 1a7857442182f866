// ChannelGroupFuture, the outcome of one operation on many channels. It is done when all of theirs are, and fails with
// ChannelGroupException if any did. A copyable handle; any thread may call anything.
#pragma once

#include <utility>
#include <vector>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

class ChannelGroupException : public ChannelException {
 public:
  using Failure = std::pair<Ref<Channel>, Throwable>;

  // There must be at least one. The first is the cause().
  explicit ChannelGroupException(std::vector<Failure> failures);

  auto begin() const { return failures_.begin(); }
  auto end() const { return failures_.end(); }

 private:
  std::vector<Failure> failures_;
};

class ChannelGroupFuture
    : public internal::FutureApi<void, internal::HandleKind::kFuture, ChannelGroupFuture, ChannelGroupFuture> {
 public:
  using FutureApi::FutureApi;
  // Its listeners run on `executor`.
  ChannelGroupFuture(EventExecutor& executor, std::vector<ChannelFuture> futures);

  // Null if the operation was not for that channel.
  ChannelFuture find(const Channel& channel) const;
  // So far, for some of the channels but not for all.
  bool isPartialSuccess() const;
  bool isPartialFailure() const;

  std::vector<ChannelFuture>::const_iterator begin() const;
  std::vector<ChannelFuture>::const_iterator end() const;
};

}  // namespace netty
