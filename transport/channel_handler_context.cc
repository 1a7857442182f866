// A context's own life: names, ownership, and what it holds. Events are in channel_handler_context_dispatch.cc.
#include "netty_cpp/transport/channel_handler_context.h"

#include <vector>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/read_gate.h"
#include "netty_cpp/transport/internal/weak_handler.h"

namespace netty {
namespace {

// A handler on another executor gets every event of a direction that it takes part in. Otherwise the ones that skipped
// it would overtake the ones waiting in its queue.
uint32_t widenToDirections(uint32_t mask) {
  using internal::kMaskInbound, internal::kMaskOutbound;
  return ((mask & kMaskInbound) != 0 ? uint32_t{kMaskInbound} : 0) |
         ((mask & kMaskOutbound) != 0 ? uint32_t{kMaskOutbound} : 0);
}

}  // namespace

ChannelHandlerContext::ChannelHandlerContext(Channel& channel, ChannelHandler& end)
    : channel_(channel),
      handler_(&end),
      mask_(internal::kMaskInbound | internal::kMaskOutbound),
      state_(State::kAdded),
      isEnd_(true),
      class_(internal::HandlerRecord::of(end).handlerClass()) {}

ChannelHandlerContext::ChannelHandlerContext(Channel& channel, Ref<ChannelHandler> handler, Ref<EventExecutor> executor)
    : channel_(channel),
      handler_(handler.detach()),
      childExecutor_(std::move(executor)),
      mask_(internal::HandlerRecord::of(*handler_).handlerClass().mask),
      state_(State::kAddPending),
      isEnd_(false),
      class_(internal::HandlerRecord::of(*handler_).handlerClass()) {
  if (childExecutor_) mask_ = widenToDirections(mask_);
}

ChannelHandlerContext::~ChannelHandlerContext() {
  if (isEnd_) return;
  Ref<ChannelHandler>::adopt(handler_).reset();
  Ref<internal::WeakHandler>::adopt(formerHandler_).reset();
}

ChannelPipeline& ChannelHandlerContext::pipeline() const noexcept { return channel_.pipeline(); }

ByteBufAllocator& ChannelHandlerContext::alloc() const noexcept { return channel_.alloc(); }

EventExecutor& ChannelHandlerContext::executor() const {
  return childExecutor_ ? *childExecutor_ : channel_.unsafe().loop();
}

std::string ChannelHandlerContext::name() const {
  return givenName_ ? *givenName_ : class_.simpleName + '#' + std::to_string(nameNumber_);
}

bool ChannelHandlerContext::hasName(std::string_view name) const {
  if (givenName_) return *givenName_ == name;
  return name.starts_with(class_.simpleName) && this->name() == name;
}

std::string ChannelHandlerContext::toString() const {
  return "ChannelHandlerContext(" + name() + ", " + channel_.toString() + ")";
}

Ref<ChannelHandler> ChannelHandlerContext::handler() const {
  const internal::MutexLock lock(channel_.unsafe().mutex());
  return formerHandler_ != nullptr ? formerHandler_->lock() : Ref(handler_);
}

ReadPause ChannelHandlerContext::pauseReading() { return {channel_.unsafe().readGate(), this}; }

ReadPauseOverride ChannelHandlerContext::overrideReadPauses() {
  return ReadPauseOverride(channel_.unsafe().readGate());
}

bool ChannelHandlerContext::isReadPausedDownstream() const {
  const internal::ReadGate* gate = channel_.unsafe().readGateOrNull();
  if (gate == nullptr) return false;
  const internal::MutexLock lock(channel_.unsafe().mutex());
  return gate->isPausedAfter(this, [](const ChannelHandlerContext& context) { return context.prev(); });
}

void ChannelHandlerContext::letGoOfHandler() {
  if (handler_ == nullptr) return;
  const auto handler = Ref<ChannelHandler>::adopt(handler_);
  const internal::MutexLock lock(channel_.unsafe().mutex());
  if (handler->refCnt() > 1 || internal::HandlerRecord::of(*handler).weak.load() != nullptr) {
    formerHandler_ = internal::WeakHandler::of(*handler).detach();
  }
  handler_ = nullptr;
}

void ChannelHandlerContext::retainRef() const {
  internal::RefAccess::retain(channel_);
  retainLink();
}

void ChannelHandlerContext::releaseRef() const noexcept {
  const Channel& channel = channel_;
  releaseLink();
  internal::RefAccess::release(channel);
}

void ChannelHandlerContext::releaseLink() const noexcept {
  // Removed contexts can form a long chain, so this must not recurse.
  std::vector<const ChannelHandlerContext*> orphans;
  const auto drop = [](const ChannelHandlerContext* context) {
    return context != nullptr && context->links_.fetch_sub(1, std::memory_order_acq_rel) == 1;
  };
  for (const ChannelHandlerContext* dead = drop(this) ? this : nullptr; dead != nullptr;) {
    for (const ChannelHandlerContext* neighbour : {dead->prev(), dead->next()}) {
      if (drop(neighbour)) orphans.push_back(neighbour);
    }
    internal::LoopMeter::awaitInspections();
    delete dead;
    if (orphans.empty()) return;
    dead = orphans.back();
    orphans.pop_back();
  }
}

}  // namespace netty
