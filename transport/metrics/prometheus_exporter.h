// PrometheusExporter renders the metrics of loops and allocators in Prometheus's text format.
//
//   PrometheusExporter exporter;
//   exporter.add("workers", workers).add("pooled", PooledByteBufAllocator::defaultAllocator());
//   std::string page = exporter.render();
//
// It is a value. It may outlive its groups, but not its allocators. Once it is set up, any threads may render at once.
#pragma once

#include <string>
#include <string_view>

#include "absl/container/btree_map.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/transport/event_loop.h"

namespace netty {

class PrometheusExporter {
 public:
  static constexpr std::string_view kContentType = "text/plain; version=0.0.4; charset=utf-8";

  // The name becomes a label. These throw IllegalArgumentException if it is taken, or is not UTF-8.
  PrometheusExporter& add(std::string_view name, EventLoopGroup& group);
  PrometheusExporter& add(std::string_view name, const ByteBufAllocator& allocator);

  std::string render() const;

 private:
  // By their escaped names.
  absl::btree_map<std::string, Ref<EventExecutorChooser>> groups_;
  absl::btree_map<std::string, const ByteBufAllocator*> allocators_;
};

}  // namespace netty
