// CloseOperation, one request to close a channel, and the order of its steps. It lives on the stack of the channel's
// loop, or of the thread that closes a channel which has no loop.
//
// Running it completes promises, whose listeners may ask for another close. Only the first request closes the channel,
// and the later ones succeed when that has finished.
#pragma once

#include <utility>

#include "netty_cpp/transport/internal/channel_unsafe.h"

namespace netty::internal {

class CloseOperation {
 public:
  // The flushed writes fail with `writeFailure`, unless that is null.
  CloseOperation(ChannelUnsafe& unsafe, ChannelPromise promise, Throwable writeFailure)
      : unsafe_(unsafe), promise_(std::move(promise)), writeFailure_(std::move(writeFailure)) {}

  void run();

 private:
  bool isFirst();
  void followTheFirst() const;
  AnyRunnable closeTransport();
  void complete() const;
  void failWrites() const;

  ChannelUnsafe& unsafe_;
  ChannelPromise promise_;
  Throwable writeFailure_;
  Throwable failure_;  // What the transport threw.
};

}  // namespace netty::internal
