// The pipeline as a list: adding, removing and finding. No user code runs under the lock, not even a destructor.
#include "netty_cpp/transport/channel_pipeline.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/pinned_executors.h"
#include "netty_cpp/transport/internal/pipeline_ends.h"

namespace netty {

std::string internal::HandlerSelector::describe() const {
  if (type_ != nullptr) return "of type " + typeName(*type_);
  if (context_ != nullptr) return "at the context " + context_->name();
  if (handler_ != nullptr) return "that is this " + typeName(typeid(*handler_));
  return "named \"" + std::string(name_) + '"';
}

ChannelPipeline::ChannelPipeline(Channel& channel)
    : head_(channel, internal::headHandler()), tail_(channel, internal::tailHandler()) {
  head_.pointAt(nullptr, &tail_);
  tail_.pointAt(&head_, nullptr);
}

ChannelPipeline::~ChannelPipeline() {
  for (; pending_; pending_ = std::move(pending_->next)) pending_->context->releaseLink();
  for (Context* context = head_.next(); context != &tail_; context = head_.next()) {
    unlinkLocked(*context);
    context->releaseLink();
  }
}

internal::ByteMutex& ChannelPipeline::mutex() const { return channel().unsafe().mutex(); }

void ChannelPipeline::retainRef() const { internal::RefAccess::retain(channel()); }
void ChannelPipeline::releaseRef() const noexcept { internal::RefAccess::release(channel()); }

ChannelPipeline& ChannelPipeline::addFirst(std::string_view name, Handler handler) {
  return add(Place::kFirst, nullptr, nullptr, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addFirst(EventExecutorGroup& group, std::string_view name, Handler handler) {
  return add(Place::kFirst, nullptr, &group, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addLast(std::string_view name, Handler handler) {
  return add(Place::kLast, nullptr, nullptr, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addLast(EventExecutorGroup& group, std::string_view name, Handler handler) {
  return add(Place::kLast, nullptr, &group, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addBefore(const Which& base, std::string_view name, Handler handler) {
  return add(Place::kBefore, &base, nullptr, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addBefore(EventExecutorGroup& group, const Which& base, std::string_view name,
                                            Handler handler) {
  return add(Place::kBefore, &base, &group, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addAfter(const Which& base, std::string_view name, Handler handler) {
  return add(Place::kAfter, &base, nullptr, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addAfter(EventExecutorGroup& group, const Which& base, std::string_view name,
                                           Handler handler) {
  return add(Place::kAfter, &base, &group, name, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addEach(Place place, EventExecutorGroup* group, std::span<Handler> handlers) {
  for (size_t i = 0; i < handlers.size(); ++i) {
    add(place, nullptr, group, {}, std::move(handlers[place == Place::kFirst ? handlers.size() - 1 - i : i]));
  }
  return *this;
}

ChannelPipeline& ChannelPipeline::add(Place place, const Which* base, EventExecutorGroup* group, std::string_view name,
                                      Handler handler) {
  markAdded(handler);
  const Ref<EventExecutor> executor = group != nullptr ? executorFrom(*group) : nullptr;
  internal::ByteMutexLock lock(mutex());
  checkNameFreeLocked(name);
  Context* prev = place == Place::kFirst ? &head_ : place == Place::kLast ? tail_.prev() : &findOrThrowLocked(*base);
  if (place == Place::kBefore) prev = prev->prev();
  Context& context = newContextLocked(name, std::move(handler), executor);
  context.pointAt(prev, prev->next());
  prev->next()->prev_.store(&context, std::memory_order_release);
  prev->next_.store(&context, std::memory_order_release);
  if (postponeLocked(context, Callback::kAdded)) return *this;
  if (runsAtHome(context)) {
    lock.unlock();
    callHandlerAdded(context);
  } else {
    const Ref<Context> kept = context;
    lock.unlock();
    run(kept, Callback::kAdded);
  }
  return *this;
}

// All of a pipeline's handlers that name one group run on one of its executors, so that they see events in order.
Ref<EventExecutor> ChannelPipeline::executorFrom(EventExecutorGroup& group) {
  const Ref<EventExecutorChooser> chooser = group.chooser();
  // An executor without a thread would run the handler on any caller's; the loop is the one safe choice.
  if (chooser->executors().front()->runsOnCaller()) return nullptr;
  if (chooser->executors().size() == 1 || !channel().config().isSingleEventExecutorPerGroup()) return chooser->next();
  return internal::pinnedExecutorOf(channel(), *chooser);
}

void ChannelPipeline::markAdded(const Handler& handler) {
  if (!handler) throw NullPointerException("the handler is null");
  if (!handler->isSharable() && !internal::HandlerRecord::of(*handler).markAdded(handler->refCnt() > 1)) {
    const ChannelHandler& used = *handler;
    throw ChannelPipelineException(internal::typeName(typeid(used)) +
                                   " is not sharable, so one instance cannot be added to a pipeline twice");
  }
}

void ChannelPipeline::checkNameFreeLocked(std::string_view name) const {
  if (!name.empty() && findLocked(name) != nullptr) {
    throw IllegalArgumentException("the pipeline already has a handler named " + std::string(name));
  }
}

// The handler is taken only if nothing throws.
ChannelHandlerContext& ChannelPipeline::newContextLocked(std::string_view name, Handler&& handler,
                                                         const Ref<EventExecutor>& executor) {
  // A generated name gets the lowest number that no other handler's name has.
  const std::string& prefix = internal::HandlerRecord::of(*handler).handlerClass().simpleName;
  std::vector<int32_t> taken;
  for (const Context* other = head_.next(); name.empty() && other != &tail_; other = other->next()) {
    const std::string_view given = other->givenName();
    if (given.empty()) {
      if (other->handlerClass().simpleName == prefix) taken.push_back(other->nameNumber_);
    } else if (given.starts_with(prefix) && given.substr(prefix.size()).starts_with('#')) {
      taken.push_back(static_cast<int32_t>(std::strtol(&given[prefix.size()] + 1, nullptr, 10)));
    }
  }
  auto* context = new Context(channel(), std::move(handler), executor, name);
  std::ranges::sort(taken);
  for (const int32_t number : taken) {
    if (number == context->nameNumber_) ++context->nameNumber_;
  }
  return *context;
}

// The context goes on pointing at its neighbours, or at its replacement, and from now on owns them.
void ChannelPipeline::unlinkLocked(Context& context, Context* replacement) {
  Context* prev = context.prev();
  Context* next = context.next();
  if (replacement != nullptr) {
    replacement->pointAt(prev, next);
    context.pointAt(replacement, replacement);
  }
  prev->next_.store(context.next(), std::memory_order_release);
  next->prev_.store(context.prev(), std::memory_order_release);
  context.prev()->retainLink();
  context.next()->retainLink();
  context.link_ = Context::Link::kUnlinked;
}

// Returns false if the context has been unlinked already. The caller must hold a Ref to the context.
bool ChannelPipeline::unlink(Context& context) {
  {
    const internal::ByteMutexLock lock(mutex());
    if (context.link_ != Context::Link::kLinked) return false;
    unlinkLocked(context);
  }
  retire(context);
  return true;
}

Ref<ChannelHandler> ChannelPipeline::removeIfExists(const Which& which) {
  Handler handler;
  Ref<Context> kept;
  internal::ByteMutexLock lock(mutex());
  Context* context = findLocked(which);
  if (context == nullptr) return nullptr;
  handler = *context->handler_;
  unlinkLocked(*context);
  const bool postponed = postponeLocked(*context, Callback::kRemoved);
  if (!postponed && runsAtHome(*context)) {
    lock.unlock();
    notifyRemoved(*context, ListCount::kHandedOver);
    return handler;
  }
  kept = *context;
  lock.unlock();
  retire(kept);
  if (!postponed) run(kept, Callback::kRemoved);
  return handler;
}

Ref<ChannelHandler> ChannelPipeline::remove(const Which& which) {
  while (true) {
    if (Handler removed = removeIfExists(which)) return removed;
    const internal::ByteMutexLock lock(mutex());
    findOrThrowLocked(which);  // Returns only if another thread has just added a match.
  }
}

Ref<ChannelHandler> ChannelPipeline::removeFirst() {
  while (const Ref<Context> context = firstContext()) {
    if (Handler removed = removeIfExists(*context)) return removed;
  }
  throw NoSuchElementException("the pipeline is empty");
}

Ref<ChannelHandler> ChannelPipeline::removeLast() {
  while (const Ref<Context> context = lastContext()) {
    if (Handler removed = removeIfExists(*context)) return removed;
  }
  throw NoSuchElementException("the pipeline is empty");
}

Ref<ChannelHandler> ChannelPipeline::replace(const Which& old, std::string_view newName, Handler newHandler) {
  {
    const internal::ByteMutexLock lock(mutex());
    findOrThrowLocked(old);  // This throws before the new handler is marked as used.
  }
  markAdded(newHandler);
  Ref<Context> oldContext;
  Ref<Context> newContext;
  Handler oldHandler;
  bool postponed = false;
  {
    const internal::ByteMutexLock lock(mutex());
    oldContext = findOrThrowLocked(old);
    oldHandler = *oldContext->handler_;
    if (!oldContext->hasName(newName)) checkNameFreeLocked(newName);
    newContext = newContextLocked(newName, std::move(newHandler), Ref(oldContext->childExecutor()));
    unlinkLocked(*oldContext, newContext.get());
    postponed = postponeLocked(*newContext, Callback::kAdded) && postponeLocked(*oldContext, Callback::kRemoved);
  }
  retire(oldContext);
  if (!postponed) {
    // The new handler is added first, so that what the old handler passes on as it leaves finds it ready.
    run(newContext, Callback::kAdded);
    run(oldContext, Callback::kRemoved);
  }
  return oldHandler;
}

ChannelHandlerContext* ChannelPipeline::findLocked(const Which& which) const {
  for (Context* context = head_.next(); context != &tail_; context = context->next()) {
    const bool isNamed = !which.name().empty();
    if (isNamed ? context->hasName(which.name()) : which.matches(*context, *context->handler_)) return context;
  }
  return nullptr;
}

ChannelHandlerContext& ChannelPipeline::findOrThrowLocked(const Which& which) const {
  if (Context* context = findLocked(which)) return *context;
  throw NoSuchElementException("the pipeline has no handler " + which.describe());
}

Ref<ChannelHandlerContext> ChannelPipeline::context(const Which& which) const {
  const internal::ByteMutexLock lock(mutex());
  return Ref(findLocked(which));
}

Ref<ChannelHandlerContext> ChannelPipeline::firstContext() const {
  const internal::ByteMutexLock lock(mutex());
  return Ref(head_.next() != &tail_ ? head_.next() : nullptr);
}

Ref<ChannelHandlerContext> ChannelPipeline::lastContext() const {
  const internal::ByteMutexLock lock(mutex());
  return Ref(tail_.prev() != &head_ ? tail_.prev() : nullptr);
}

std::vector<std::pair<std::string, Ref<ChannelHandler>>> ChannelPipeline::toMap() const {
  std::vector<std::pair<std::string, Handler>> entries;
  const internal::ByteMutexLock lock(mutex());
  for (const Context* context = head_.next(); context != &tail_; context = context->next()) {
    entries.emplace_back(context->name(), *context->handler_);
  }
  return entries;
}

std::vector<std::string> ChannelPipeline::names() const {
  std::vector<std::string> names;
  for (auto& [name, handler] : toMap()) names.push_back(std::move(name));
  return names;
}

std::string ChannelPipeline::toString() const {
  std::string entries;
  for (const auto& [name, handler] : toMap()) {
    entries += (entries.empty() ? "(" : ", (") + name + " = " +
               internal::HandlerRecord::of(*handler).handlerClass().simpleName + ")";
  }
  return "ChannelPipeline{" + entries + "}";
}

}  // namespace netty
