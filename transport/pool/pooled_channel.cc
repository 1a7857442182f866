#include "netty_cpp/transport/pool/pooled_channel.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

template <class Step>
void giveBackOrLog(Step step) noexcept {
  try {
    step();
  } catch (...) {
    InternalLogger("netty.PooledChannel").warn("Giving a channel back threw {}", Throwable::current());
  }
}

}  // namespace

Channel& PooledChannel::channel() const {
  if (!channel_) throw IllegalStateException("the channel has gone back to its pool");
  return *channel_;
}

void PooledChannel::release() noexcept {
  const Ref<ChannelPool> pool = std::move(pool_);
  if (const Ref<Channel> channel = std::move(channel_)) giveBackOrLog([&] { pool->release(*channel); });
}

void PooledChannel::discard() noexcept {
  if (channel_) giveBackOrLog([&] { channel_->close(); });
  release();
}

}  // namespace netty
