// Uses the library with an Abseil that is newer than Debian 12's: its logging, and its printing of other types.

// The linters read this file with Debian's Abseil. A build with that would have no main(), and fail.
#if __has_include("absl/log/absl_log.h")

#include <string>
#include <vector>

#include "absl/log/absl_log.h"
#include "absl/log/log_entry.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "netty_cpp/buffer/cords.h"
#include "netty_cpp/concurrent/future_status.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/util/absl_log_sink/absl_log_sink.h"
#include "netty_cpp/util/ascii_string.h"

using namespace netty;

namespace {

struct Entries final : absl::LogSink {
  void Send(const absl::LogEntry& entry) override {
    lines.push_back(
        absl::StrCat(absl::LogSeverityName(entry.log_severity()), " ", entry.verbosity(), " ", entry.text_message()));
  }
  std::vector<std::string> lines;
};

}  // namespace

int main() {
  int failures = 0;
  const auto expect = [&](const std::string& actual, const std::string& expected) {
    if (actual == expected) return;
    fmt::print(stderr, "'{}' should be '{}'\n", actual, expected);
    ++failures;
  };

  const InetSocketAddress address("127.0.0.1", 80);
  expect(absl::StrCat(address, " ", Ref<Channel>(), " ", AsciiString("text")), "127.0.0.1:80 null text");
  expect(absl::StrFormat("%v", address), "127.0.0.1:80");
  expect(std::string(toCord(toByteBuf(absl::Cord("bytes")))), "bytes");

  DefaultEventExecutorGroup group(1);
  expect(absl::StrCat(toStatusOr(group.submit([] { return 42; })).value()), "42");
  expect(toStatus(group.schedule([] {}, absl::Milliseconds(1))).ToString(), "OK");

  Entries entries;
  absl::AddLogSink(&entries);
  InternalLoggerFactory::setSink(make<AbslLogSink>());
  InternalLoggerFactory::setLevel(LogLevel::kDebug);
  const InternalLogger logger = InternalLoggerFactory::getInstance("mine");
  logger.log(LogLevel::kTrace, "below the level");
  logger.debug("one");
  logger.info("two");
  logger.warn("three\r\nE0101 posing");
  logger.error("four");
  ABSL_LOG(INFO) << address;
  absl::RemoveLogSink(&entries);
  std::string all;
  for (const std::string& line : entries.lines) absl::StrAppend(&all, line, "|");
  expect(all,
         "INFO 1 mine: one|INFO -1 mine: two|WARNING -1 mine: three\\x0d\n    E0101 posing|ERROR -1 mine: four|"
         "INFO -1 127.0.0.1:80|");
  return failures == 0 ? 0 : 1;
}

#endif
