// ConnectionLimit counts the open children of one server channel, and pauses that channel while there is no room for
// another. It does not keep the channel alive. Thread-safe, since children close on their own loops.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class ConnectionLimit final : public ReferenceCounted {
 public:
  struct GiveBack {
    void operator()(ConnectionLimit* limit) const noexcept { Ref<ConnectionLimit>::adopt(limit)->giveBack(); }
  };
  // One child counts for as long as its Place lives.
  using Place = std::unique_ptr<ConnectionLimit, GiveBack>;

  explicit ConnectionLimit(int32_t max) : max_(max) {}

  // For the server channel's loop, on which the pause takes effect before the next accept.
  Place take(ChannelHandlerContext& acceptor);

 private:
  void giveBack() noexcept;

  const int32_t max_;
  Mutex mutex_;
  int64_t open_ ABSL_GUARDED_BY(mutex_) = 0;
  ReadPause pause_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty::internal
