#include "netty_cpp/transport/bootstrap/drain.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/transport/bootstrap/internal/drain_deadline.h"
#include "netty_cpp/transport/bootstrap/internal/lingering_close.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/server_channel.h"

namespace netty {
namespace {

// Everything that the drain still waits for holds a Ref to this object, whose destructor completes the drain.
struct Progress {
  explicit Progress(Promise<int32_t> done) : done(std::move(done)) {}
  ~Progress() { done.trySuccess(cut.load()); }

  const Promise<int32_t> done;
  std::atomic<int32_t> cut = 0;
};

void cutConnection(Channel& connection, const std::shared_ptr<Progress>& progress) {
  if (!connection.unsafe().isOutputClosed()) ++progress->cut;
}

void cutCarrier(Channel& carrier, const std::shared_ptr<Progress>& progress) {
  carrier.pipeline().fireUserEventTriggered(internal::DrainDeadline{{progress, &progress->cut}});
}

void drainUntil(Channel& channel, Duration timeout, const std::shared_ptr<Progress>& progress,
                void (*beforeCut)(Channel&, const std::shared_ptr<Progress>&)) {
  ScheduledFuture deadline;
  try {
    deadline = internal::scheduleFor(
        channel,
        [&channel, progress, beforeCut] {
          beforeCut(channel, progress);
          channel.unsafe().closeForcibly(channel.voidPromise());
        },
        timeout);
    internal::lingerAtClose(channel);
    channel.drain();
  } catch (const RejectedExecutionException&) {
    // The loop is closing its channels anyway, or the deadline will.
  }
  channel.closeFuture().addListener([deadline, progress](const ChannelFuture&) {
    if (deadline) deadline.cancel();
  });
}

// A datagram channel carries the packets of its connections, so its codec drains them, and closes it after the last.
void drainCarrier(Channel& carrier, Duration timeout, const std::shared_ptr<Progress>& progress) {
  carrier.unsafe().invokeLater([&carrier, timeout, progress] {
    const auto isConnection = [&](const Ref<Channel>& each) {
      return each->parent().get() == &carrier && each->isOpen();
    };
    const bool hasConnections = std::ranges::any_of(carrier.eventLoop().channels(), isConnection);
    drainUntil(carrier, timeout, progress, cutCarrier);
    if (!hasConnections) carrier.close();
  });
}

// A connection that has only just been registered reads what its peer has sent already before it is told to finish.
// io_uring asks the kernel in one turn, and has the answer in the next.
constexpr int32_t kTurnsToRead = 2;

void afterTurns(const Ref<EventExecutor>& loop, int32_t turns, AnyRunnable task) {
  if (turns == 0) return task();
  loop->executeNextTurn(
      [loop, turns, task = std::move(task)]() mutable { afterTurns(loop, turns - 1, std::move(task)); });
}

ChannelFuture closeAfterBacklog(Channel& server) {
  auto* listener = server.as<ServerChannel>();
  if (listener == nullptr || !server.isRegistered()) return server.close();
  const ChannelPromise closed = server.newPromise();
  server.unsafe().invokeLater([listener, closed] {
    try {
      if (listener->isActive() && listener->isRegistered()) listener->acceptBacklog();
    } catch (...) {
      listener->pipeline().fireExceptionCaught(Throwable::current());
    }
    listener->close(closed);
  });
  return closed;
}

}  // namespace

Future<int32_t> drainGracefully(Channel& server, EventLoopGroup& childGroup, Duration timeout) {
  const Promise<int32_t> done = GlobalEventExecutor::instance().newPromise<int32_t>();
  done.setUncancellable();
  const auto progress = std::make_shared<Progress>(done);
  if (server.as<ServerChannel>() == nullptr && server.isRegistered()) {
    drainCarrier(server, timeout, progress);
    return done;
  }
  // Once the server has closed, each connection that it accepted is on its loop, or in that loop's queue already.
  closeAfterBacklog(server).addListener([loops = childGroup.chooser(), timeout, progress](const ChannelFuture& closed) {
    for (const Ref<EventExecutor>& loop : loops->executors()) {
      if (loop->isShuttingDown()) continue;
      loop->executeCleanup([loop, server = Ref(closed.channel()), timeout, progress] {
        afterTurns(loop, kTurnsToRead, [loop, server, timeout, progress] {
          if (!loop->inEventLoop()) return;  // The loop has ended, so this task runs on its caller.
          for (const Ref<Channel>& channel : loop.as<EventLoop>()->channels()) {
            if (channel->parent() == server && channel->isOpen())
              drainUntil(*channel, timeout, progress, cutConnection);
          }
        });
      });
    }
  });
  return done;
}

}  // namespace netty
