#include "netty_cpp/tests/support/log_capture.h"

#include <condition_variable>
#include <mutex>

#include "gtest/gtest.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/util/format.h"

namespace netty::test {

struct LogCapture::Sink final : LogSink {
  void log(InternalLogLevel level, std::string_view logger, std::string_view message) override {
    constexpr std::string_view kLevels[] = {"TRACE", "DEBUG", "INFO", "WARN", "ERROR"};
    const std::lock_guard lock(mutex);
    entries.push_back(fmt::format("{} {}: {}", kLevels[static_cast<size_t>(level)], logger, message));
    logged.notify_all();
  }

  int64_t countLocked(std::string_view part) const {
    int64_t count = 0;
    for (const std::string& entry : entries) count += entry.find(part) != std::string::npos ? 1 : 0;
    return count;
  }

  std::mutex mutex;
  std::condition_variable logged;
  std::vector<std::string> entries;
};

LogCapture::LogCapture(InternalLogLevel level)
    : sink_(make<Sink>()),
      previousSink_(InternalLoggerFactory::setSink(sink_)),
      previousLevel_(InternalLoggerFactory::setLevel(level)) {}

LogCapture::~LogCapture() {
  InternalLoggerFactory::setLevel(previousLevel_);
  InternalLoggerFactory::setSink(previousSink_);
}

std::vector<std::string> LogCapture::entries() const {
  const std::lock_guard lock(sink_->mutex);
  return sink_->entries;
}

std::string LogCapture::text() const {
  std::string text;
  for (const std::string& entry : entries()) text.append(entry).append("\n");
  return text;
}

int64_t LogCapture::count(std::string_view part) const {
  const std::lock_guard lock(sink_->mutex);
  return sink_->countLocked(part);
}

bool LogCapture::await(std::string_view part, std::source_location caller) const {
  std::unique_lock lock(sink_->mutex);
  if (sink_->logged.wait_for(lock, kTimeout, [&] { return sink_->countLocked(part) > 0; })) return true;
  lock.unlock();
  ADD_FAILURE_AT(caller.file_name(), static_cast<int>(caller.line())) << "no \"" << part << "\" in the log:\n"
                                                                      << text();
  return false;
}

}  // namespace netty::test
