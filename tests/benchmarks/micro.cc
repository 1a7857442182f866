// Google Benchmark cases for single operations of the public API. Each reports its operations as items. Those with a
// size, which grows tenfold, show whether an operation's cost depends on how many others there are.

#include <chrono>
#include <random>
#include <vector>

#include "benchmark/benchmark.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/transport/nio/nio_event_loop_group.h"

namespace netty {
namespace {

using ::benchmark::DoNotOptimize;
using ::benchmark::State;

void finish(State& state, int64_t items, bool isRight) {
  state.SetItemsProcessed(items);
  if (!isRight) state.SkipWithError("the operations did not have their effect");
}

// Buffers, promises and timers are at home on a loop's thread, where the pools and the timers' heap are.
template <void (*kCase)(State&, EventLoop&)>
void onLoop(State& state) {
  NioEventLoopGroup group(1);
  EventLoop& loop = group.next();
  loop.submit([&] { kCase(state, loop); }).sync();
}

struct Forwarder : ChannelInboundHandlerAdapter {
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { ctx.fireChannelRead(std::move(msg)); }
};

struct Counter : ChannelInboundHandlerAdapter {
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { ++count; }

  int64_t count = 0;
};

// One message through one handler, in a pipeline of that many.
void pipelineHop(State& state) {
  EmbeddedChannel channel;
  ChannelPipeline& pipeline = channel.pipeline();
  for (int64_t added = 1; added < state.range(); ++added) pipeline.addLast(make<Forwarder>());
  const auto counter = make<Counter>();
  pipeline.addLast(counter);
  for (auto _ : state) pipeline.fireChannelRead(1);
  finish(state, state.iterations() * state.range(), counter->count == state.iterations());
}

// Hits ask for a base class, as a decoder's successor does.
template <class T, bool kIsHit>
void typeTest(State& state) {
  Message msg = make<DefaultByteBufHolder>(ByteBufAllocator::defaultAllocator().buffer(64));
  int64_t hits = 0;
  for (auto _ : state) {
    DoNotOptimize(&msg);
    hits += msg.is<T>();
  }
  finish(state, state.iterations(), hits == (kIsHit ? state.iterations() : 0));
}

// Allocates 256 bytes, writes one, and frees them.
void bufferAllocation(State& state, EventLoop& loop) {
  ByteBufAllocator& allocator = ByteBufAllocator::defaultAllocator();
  int64_t written = 0;
  for (auto _ : state) written += allocator.buffer(256).writeByte(1).readableBytes();
  finish(state, state.iterations(), written == state.iterations());
}

// Makes one, listens to it and completes it.
void promise(State& state, EventLoop& loop) {
  int64_t heard = 0;
  for (auto _ : state) {
    const Promise<void> made = loop.newPromise();
    made.addListener([&heard](const Future<void>&) { ++heard; });
    made.setSuccess();
  }
  finish(state, state.iterations(), heard == state.iterations());
}

// Cancels one and schedules another, while that many are pending with random deadlines.
void timer(State& state, EventLoop& loop) {
  std::minstd_rand random(1);
  const auto schedule = [&] { return loop.schedule([] {}, std::chrono::milliseconds(600'000 + random() % 600'000)); };
  std::vector<ScheduledFuture> pending(state.range());
  for (ScheduledFuture& each : pending) each = schedule();
  int64_t cancelled = 0;
  for (auto _ : state) {
    ScheduledFuture& oldest = pending[cancelled % state.range()];
    cancelled += oldest.cancel();
    oldest = schedule();
  }
  finish(state, state.iterations(), cancelled == state.iterations());
}

// One write of 64 bytes, where that many queue up before each flush.
void queuedWrite(State& state) {
  EmbeddedChannel channel;
  int64_t flushed = 0;
  for (auto _ : state) {
    for (int64_t queued = 0; queued < state.range(); ++queued) {
      channel.pipeline().write(channel.alloc().buffer(64).writeZero(64));
    }
    channel.flush();
    while (const auto bytes = channel.readOutbound<ByteBuf>()) flushed += bytes->readableBytes();
  }
  finish(state, state.iterations() * state.range(), flushed == state.iterations() * state.range() * 64);
}

BENCHMARK(pipelineHop)->Name("pipeline_hop")->Arg(10)->Arg(100);
BENCHMARK(typeTest<ByteBufHolder, true>)->Name("type_test_hit");
BENCHMARK(typeTest<ChannelHandler, false>)->Name("type_test_miss");
BENCHMARK(onLoop<bufferAllocation>)->Name("buffer");
BENCHMARK(onLoop<promise>)->Name("promise");
BENCHMARK(onLoop<timer>)->Name("timer")->RangeMultiplier(10)->Range(1'000, 100'000);
BENCHMARK(queuedWrite)->Name("queued_write")->RangeMultiplier(10)->Range(100, 10'000);

}  // namespace
}  // namespace netty

BENCHMARK_MAIN();
