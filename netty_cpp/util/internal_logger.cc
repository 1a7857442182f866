#include "netty_cpp/util/internal_logger.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <string>
#include <utility>

#include "netty_cpp/util/internal/log_text.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/internal/system.h"

namespace netty {
namespace {

constinit std::atomic<InternalLogLevel> threshold = InternalLogLevel::kInfo;

struct SinkSlot {
  internal::Mutex mutex;
  Ref<LogSink> sink ABSL_GUARDED_BY(mutex);
};

SinkSlot& sinkSlot() {
  static auto* const slot = new SinkSlot;  // Never destroyed: loops may log while the process exits.
  return *slot;
}

Ref<LogSink> currentSink() {
  SinkSlot& slot = sinkSlot();
  const internal::MutexLock lock(slot.mutex);
  return slot.sink;
}

std::string timeNow() {
  using namespace std::chrono;
  const auto now = floor<milliseconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss clock(now - floor<days>(now));
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

void writeToStandardError(InternalLogLevel level, std::string_view logger, std::string_view message) {
  constexpr std::string_view kLevelNames[] = {"TRACE", "DEBUG", "INFO", "WARN", "ERROR"};
  const std::string text = fmt::format("[{}] {}: {}", internal::nameOfCurrentThread(), logger, message);
  const std::string line =
      fmt::format("{} {} {}\n", timeNow(), kLevelNames[static_cast<size_t>(level)], internal::escapedForLog(text));
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace

bool InternalLogger::isEnabled(InternalLogLevel level) const noexcept {
  return level >= threshold.load(std::memory_order_relaxed);
}

void InternalLogger::write(InternalLogLevel level, fmt::string_view format, fmt::format_args args) const noexcept {
  try {
    const std::string message = fmt::vformat(format, args);
    if (const Ref<LogSink> sink = currentSink()) {
      sink->log(level, name_, message);
    } else {
      writeToStandardError(level, name_, message);
    }
  } catch (...) {
    std::fputs("ERROR netty: logging a message threw an exception\n", stderr);
  }
}

Ref<LogSink> InternalLoggerFactory::setSink(Ref<LogSink> sink) {
  SinkSlot& slot = sinkSlot();
  const internal::MutexLock lock(slot.mutex);
  return std::exchange(slot.sink, std::move(sink));
}

InternalLogLevel InternalLoggerFactory::setLevel(InternalLogLevel level) { return threshold.exchange(level); }

}  // namespace netty
