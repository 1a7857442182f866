#include "netty_cpp/transport/metrics/prometheus_exporter.h"

#include <utility>
#include <vector>

#include "netty_cpp/buffer/byte_buf_util.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/metrics/internal/prometheus_text.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

template <class Value>
void addNamed(absl::btree_map<std::string, Value>& all, std::string_view name, Value value) {
  if (!ByteBufUtil::isText(Unpooled::copiedBuffer(name), CharsetUtil::kUtf8)) {
    throw IllegalArgumentException("the name of a group or an allocator must be UTF-8");
  }
  const std::string label = internal::prometheus::escape(name);
  if (!all.emplace(label, std::move(value)).second) throw IllegalArgumentException("the name '" + label + "' is taken");
}

int64_t numberOf(int64_t count) { return count; }
double numberOf(std::chrono::nanoseconds time) { return std::chrono::duration<double>(time).count(); }

// Snapshots with their labels.
template <class Metric>
using Samples = std::vector<std::pair<std::string, Metric>>;

template <class Metric, class Number>
std::string family(const Samples<Metric>& samples, Number Metric::* member, std::string_view name,
                   std::string_view help) {
  if (samples.empty()) return "";
  std::string text = internal::prometheus::heading(name, help);
  for (const auto& [labels, metric] : samples)
    text += internal::prometheus::sample(name, labels, numberOf(metric.*member));
  return text;
}

}  // namespace

PrometheusExporter& PrometheusExporter::add(std::string_view name, EventLoopGroup& group) {
  addNamed(groups_, name, group.chooser());
  return *this;
}

PrometheusExporter& PrometheusExporter::add(std::string_view name, const ByteBufAllocator& allocator) {
  addNamed(allocators_, name, &allocator);
  return *this;
}

std::string PrometheusExporter::render() const {
  using Loop = EventLoopMetric;
  using Memory = ByteBufAllocatorMetric;
  Samples<Loop> loops;
  for (const auto& [name, group] : groups_) {
    for (int index = 0; const Ref<EventExecutor>& loop : group->executors()) {
      loops.emplace_back(fmt::format(R"(group="{}",loop="{}")", name, index++), loop.as<EventLoop>()->metric());
    }
  }
  Samples<Memory> memory;
  for (const auto& [name, allocator] : allocators_) {
    memory.emplace_back(fmt::format(R"(allocator="{}")", name), allocator->metric());
  }
  return family(loops, &Loop::channels, "netty_loop_channels", "Registered channels.") +
         family(loops, &Loop::pendingTasks, "netty_loop_pending_tasks", "Tasks that wait to run.") +
         family(loops, &Loop::bytesRead, "netty_loop_read_bytes_total", "Bytes read from sockets.") +
         family(loops, &Loop::bytesWritten, "netty_loop_written_bytes_total", "Bytes written to sockets.") +
         family(loops, &Loop::busyTime, "netty_loop_busy_seconds_total", "Time spent other than waiting for events.") +
         family(loops, &Loop::lag, "netty_loop_lag_seconds", "Time since a busy loop last looked for events.") +
         family(loops, &Loop::maxLag, "netty_loop_max_lag_seconds", "The longest that the loop has not looked.") +
         family(memory, &Memory::liveBuffers, "netty_allocator_live_buffers", "Buffers that have an owner.") +
         family(memory, &Memory::liveBytes, "netty_allocator_live_bytes", "The size of those buffers.") +
         family(memory, &Memory::reservedBytes, "netty_allocator_reserved_bytes", "Memory taken from the system.");
}

}  // namespace netty
