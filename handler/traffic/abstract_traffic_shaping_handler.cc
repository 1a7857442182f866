#include "netty_cpp/handler/traffic/abstract_traffic_shaping_handler.h"

#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/handler/traffic/internal/shaped_channel.h"
#include "netty_cpp/transport/unix/default_file_region.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

using namespace std::chrono_literals;

// Shorter waits are not worth a timer. They are not forgiven, but add up.
constexpr auto kMinWait = 10ms;

}  // namespace

AbstractTrafficShapingHandler::AbstractTrafficShapingHandler(int32_t writabilityIndex, int64_t writeLimit,
                                                             int64_t readLimit, Duration checkInterval,
                                                             Duration maxTime)
    : writabilityIndex_(writabilityIndex) {
  configure(writeLimit, readLimit);
  setCheckInterval(checkInterval);
  setMaxTimeWait(maxTime);
}

AbstractTrafficShapingHandler::~AbstractTrafficShapingHandler() = default;

void AbstractTrafficShapingHandler::configure(int64_t writeLimit, int64_t readLimit) {
  setWriteLimit(writeLimit);
  setReadLimit(readLimit);
}

void AbstractTrafficShapingHandler::setMaxTimeWait(Duration maxTime) {
  if (maxTime <= 0s) throw IllegalArgumentException("maxTime must be more than zero");
  maxTime_ = maxTime;
}

int64_t AbstractTrafficShapingHandler::calculateSize(const Message& msg) {
  if (const auto* composite = msg.as<CompositeByteBuf>()) return composite->readableBytes();
  if (const auto* bytes = msg.as<ByteBuf>()) return bytes->readableBytes();
  if (const auto* file = msg.as<FileRegion>()) return file->remaining();
  const auto* holder = msg.as<ByteBufHolder>();
  return holder != nullptr ? holder->content().readableBytes() : 0;
}

Ref<internal::ShapedChannel> AbstractTrafficShapingHandler::stateOf(const ChannelHandlerContext& ctx) {
  const internal::MutexLock lock(channelsMutex_);
  const auto found = channels_.find(&ctx);
  return found != channels_.end() ? found->second : nullptr;
}

void AbstractTrafficShapingHandler::handlerAdded(ChannelHandlerContext& ctx) {
  ledger_.start(ctx.executor());
  auto state = make<internal::ShapedChannel>(ctx, writabilityIndex_, queuedBytes_);
  const internal::MutexLock lock(channelsMutex_);
  channels_.emplace(&ctx, std::move(state));
}

void AbstractTrafficShapingHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  const Ref<internal::ShapedChannel> state = stateOf(ctx);
  if (state) state->stop();
  const internal::MutexLock lock(channelsMutex_);
  channels_.erase(&ctx);
}

void AbstractTrafficShapingHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const Duration wait = ledger_.account(&internal::TrafficLedger::State::read, calculateSize(msg), maxTime_);
  if (wait >= kMinWait) stateOf(ctx)->pauseReading(wait);
  ctx.fireChannelRead(std::move(msg));
}

void AbstractTrafficShapingHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const int64_t size = calculateSize(msg);
  const Duration wait = ledger_.account(&internal::TrafficLedger::State::written, size, maxTime_);
  const Ref<internal::ShapedChannel> state = stateOf(ctx);
  state->write(std::move(msg), promise, size, wait >= kMinWait ? wait : Duration());
  if (wait > maxWriteDelay_.load() || state->queuedBytes() > maxWriteSize_ || isTooMuchInTotal(queuedBytes_)) {
    state->makeUnwritableUntilEmpty();
  }
}

}  // namespace netty
