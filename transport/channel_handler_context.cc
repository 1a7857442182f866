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
      kind_(Kind::kEnd),
      class_(&internal::HandlerRecord::of(end).handlerClass()) {}

// The handler is taken last, so that the caller still owns it if this throws.
ChannelHandlerContext::ChannelHandlerContext(Channel& channel, Ref<ChannelHandler>&& handler,
                                             const Ref<EventExecutor>& executor, std::string_view name)
    : channel_(channel),
      state_(State::kAddPending),
      kind_(executor       ? Kind::kOnExecutor
            : name.empty() ? Kind::kPlain
                           : Kind::kNamed),
      class_(&internal::HandlerRecord::of(*handler).handlerClass()) {
  mask_ = executor ? widenToDirections(class_->mask) : class_->mask;
  if (kind_ != Kind::kPlain) details_ = new Details{{}, *class_, executor, std::string(name)};
  handler_ = handler.detach();
}

ChannelHandlerContext::~ChannelHandlerContext() {
  if (isEnd()) return;
  if (link_ == Link::kLetGo) {
    Ref<internal::WeakHandler>::adopt(formerHandler_).reset();
  } else {
    Ref<ChannelHandler>::adopt(handler_).reset();
  }
  if (kind_ >= Kind::kNamed) delete details_;
}

ChannelPipeline& ChannelHandlerContext::pipeline() const noexcept { return channel_.pipeline(); }

ByteBufAllocator& ChannelHandlerContext::alloc() const noexcept { return channel_.alloc(); }

EventExecutor& ChannelHandlerContext::executor() const {
  return hasChildExecutor() ? *childExecutor() : channel_.unsafe().loop();
}

std::string ChannelHandlerContext::name() const {
  return !givenName().empty() ? std::string(givenName())
                              : handlerClass().simpleName + '#' + std::to_string(nameNumber_);
}

bool ChannelHandlerContext::hasName(std::string_view name) const {
  if (!givenName().empty()) return givenName() == name;
  return name.starts_with(handlerClass().simpleName) && this->name() == name;
}

std::string ChannelHandlerContext::toString() const {
  return "ChannelHandlerContext(" + name() + ", " + channel_.toString() + ")";
}

Ref<ChannelHandler> ChannelHandlerContext::handler() const {
  const internal::ByteMutexLock lock(channel_.unsafe().mutex());
  if (link_ != Link::kLetGo) return *handler_;
  return formerHandler_ != nullptr ? formerHandler_->lock() : nullptr;
}

ReadPause ChannelHandlerContext::pauseReading() { return {channel_.unsafe().readGate(), this}; }

ReadPauseOverride ChannelHandlerContext::overrideReadPauses() {
  return ReadPauseOverride(channel_.unsafe().readGate());
}

bool ChannelHandlerContext::isReadPausedDownstream() const {
  const internal::ReadGate* gate = channel_.unsafe().readGateOrNull();
  if (gate == nullptr) return false;
  const internal::ByteMutexLock lock(channel_.unsafe().mutex());
  return gate->isPausedAfter(this, [](const ChannelHandlerContext& context) { return context.prev(); });
}

void ChannelHandlerContext::letGoOfHandler() {
  if (link_ == Link::kLetGo) return;
  const auto handler = Ref<ChannelHandler>::adopt(handler_);
  if (hasOneLink()) {
    // Nobody is left to ask for the handler.
    formerHandler_ = nullptr;
    link_ = Link::kLetGo;
    return;
  }
  const internal::ByteMutexLock lock(channel_.unsafe().mutex());
  const bool mayLiveOn = handler->refCnt() > 1 || internal::HandlerRecord::of(*handler).weak() != nullptr;
  formerHandler_ = mayLiveOn ? internal::WeakHandler::of(*handler).detach() : nullptr;
  link_ = Link::kLetGo;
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
    return !context->isEnd() && (context->hasOneLink() || context->links_.fetch_sub(1, std::memory_order_acq_rel) == 1);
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
