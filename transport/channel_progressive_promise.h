// ChannelProgressivePromise, a ChannelPromise that also reports how much of its write has been sent.
//
//   ctx.writeAndFlush(region, ctx.newProgressivePromise().addProgressListener(
//       [](const ChannelFuture&, int64_t progress, int64_t total) { ... }));
//
// Any thread may call anything. Progress listeners run where the others do, and before them.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>

#include "netty_cpp/transport/channel_future.h"

namespace netty {

// The class form of a listener for both progress and completion.
class ChannelProgressiveFutureListener : public ChannelFutureListener {
 public:
  // `total` is negative if it is not known.
  virtual void operationProgressed(const ChannelFuture& future, int64_t progress, int64_t total) = 0;
};

class ChannelProgressivePromise : public ChannelPromise {
 public:
  using ProgressListener = std::function<void(const ChannelFuture& future, int64_t progress, int64_t total)>;

  ChannelProgressivePromise() noexcept = default;
  // Behind newProgressivePromise(). A null `executor` means the loop of the channel.
  static ChannelProgressivePromise create(Channel& channel, EventExecutor* executor);
  // For a handler that is given a ChannelPromise: the same promise if it is progressive, and otherwise null.
  static ChannelProgressivePromise of(const ChannelPromise& promise);

  ChannelProgressivePromise addProgressListener(ProgressListener listener) const;
  template <class Listener>
  ChannelProgressivePromise addListener(Listener listener) const {
    ChannelProgressivePromise self = *this;  // The listener may run now and destroy this handle.
    if constexpr (std::convertible_to<Listener, Ref<ChannelProgressiveFutureListener>>) {
      addProgressListener(std::bind_front(&ChannelProgressiveFutureListener::operationProgressed,
                                          Ref<ChannelProgressiveFutureListener>(listener)));
    }
    ChannelPromise::addListener(std::move(listener));
    return self;
  }
  template <class... Listeners>
  ChannelProgressivePromise addListeners(Listeners... listeners) const {
    ChannelProgressivePromise self = *this;
    (self.addListener(std::move(listeners)), ...);
    return self;
  }

  // False if the promise is complete, or `progress` is not from 0 to `total`.
  bool tryProgress(int64_t progress, int64_t total) const;
  // Throws IllegalStateException or IllegalArgumentException instead.
  ChannelProgressivePromise setProgress(int64_t progress, int64_t total) const;
  // For transports: `sent` more bytes have gone, and `left` have not.
  void advance(int64_t sent, int64_t left) const;

 private:
  explicit ChannelProgressivePromise(const ChannelPromise& promise) : ChannelPromise(promise) {}
};

}  // namespace netty
