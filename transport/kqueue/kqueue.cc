// The ways to get a loop that runs on kqueue.
#include "netty_cpp/transport/kqueue/kqueue.h"

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/kqueue/kqueue_event_loop_group.h"
#include "netty_cpp/transport/kqueue/kqueue_io_handler.h"
#include "netty_cpp/transport/nio/kqueue_selector/kqueue_provider.h"
#include "netty_cpp/transport/nio/nio_io_handler.h"

namespace netty {
namespace {

Ref<SelectorProvider> providerOrThrow() {
  KQueue::ensureAvailability();
  return internal::kqueueSelectorProvider();
}

}  // namespace

Throwable KQueue::unavailabilityCause() {
  if (internal::kqueueSelectorProvider()) return {};
  return ChannelException("kqueue is not available: it needs macOS or FreeBSD, or a libkqueue in the flag //:kqueue");
}

void KQueue::ensureAvailability() {
  if (const Throwable cause = unavailabilityCause()) cause.rethrow();
}

Ref<IoHandlerFactory> KQueueIoHandler::newFactory() { return NioIoHandler::newFactory(providerOrThrow()); }

KQueueEventLoopGroup::KQueueEventLoopGroup(int32_t nThreads, Ref<Executor> executor)
    : NioEventLoopGroup(nThreads, std::move(executor), providerOrThrow()) {}

KQueueEventLoopGroup::KQueueEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory)
    : NioEventLoopGroup(nThreads, std::move(threadFactory), providerOrThrow()) {}

}  // namespace netty
