// IoUringEventLoop, the completion reactor. Each turn it enters the ring once, serves the channels that have news, and
// runs tasks.
//
// Results are only recorded as they come, and handlers hear of them afterwards. So a channel can end its own
// operations at any moment, even inside a handler, and it has none on the ring once it has deregistered.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cassert>
#include <cstdint>
#include <memory>
#include <vector>

#include "netty_cpp/transport/io_uring/internal/kernel_time.h"
#include "netty_cpp/transport/io_uring/internal/ring.h"
#include "netty_cpp/transport/io_uring/internal/ring_client.h"
#include "netty_cpp/transport/single_thread_event_loop.h"
#include "netty_cpp/transport/unix/file_descriptor.h"

namespace netty::internal {

class IoUringEventLoop final : public SingleThreadEventLoop, private Operation::Owner {
 public:
  IoUringEventLoop(Ref<Executor> executor, const IoUringIoHandlerConfig& config);

  // For its channels, on its thread.
  Ring& ring() {
    assert(inEventLoop());
    return *ring_;
  }
  // It only counts the reads of a round, since the channels that use it receive into the ring's buffers.
  RecvByteBufAllocator::Handle& recvHandle() { return *recvHandle_; }
  // A channel joins and leaves. Joining may throw std::bad_alloc, so that serveSoon() never does.
  void admit();
  void dismiss(RingClient& client);
  void serveSoon(RingClient& client) noexcept {
    assert(inEventLoop());
    if (client.placeInReady() >= 0) return;
    client.placeInReady() = static_cast<int32_t>(ready_.size());
    ready_.push_back(&client);
  }

 private:
  void run() override;
  void cleanup() override;
  void wakeup(bool inEventLoop) override;
  void record(Operation&, int32_t, ByteBuf*) noexcept override {}

  void runOneTurn(KernelTime& kernelTime);
  void enter();
  void serveChannels();
  void forget(RingClient& client);

  const IoUringIoHandlerConfig config_;
  const pid_t creator_;
  const FileDescriptor wakeups_;
  Operation awaitWakeups_{*this};
  std::unique_ptr<Ring> ring_;
  const std::unique_ptr<RecvByteBufAllocator::Handle> recvHandle_;
  std::atomic<bool> sleeping_ = false;  // True from just before a wait until one thread has undertaken to end it.
  // The channels to serve. Each knows its place, and leaves a null there when it deregisters.
  std::vector<RingClient*> ready_;
  size_t channelCount_ = 0;
};

}  // namespace netty::internal
