// Collects what the library logs, from every thread, in place of standard error for as long as it lives.
//
//   LogCapture logs;
//   ...
//   EXPECT_EQ(logs.count("A task threw"), 1) << logs.text();
#pragma once

#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/internal_logger.h"
#include "netty_cpp/util/ref.h"

namespace netty::test {

class LogCapture {
 public:
  explicit LogCapture(InternalLogLevel level = InternalLogLevel::kInfo);
  LogCapture(const LogCapture&) = delete;
  ~LogCapture();

  // Each is "LEVEL logger: message".
  std::vector<std::string> entries() const;
  // The entries, one to a line. Empty if nothing was logged.
  std::string text() const;
  // How many entries contain `part`.
  int64_t count(std::string_view part = "") const;

  // Waits for an entry that contains `part`. After kTimeout it fails the test, at the caller's line, and returns false.
  bool await(std::string_view part, std::source_location caller = std::source_location::current()) const;

 private:
  struct Sink;

  const Ref<Sink> sink_;
  const Ref<LogSink> previousSink_;
  const InternalLogLevel previousLevel_;
};

}  // namespace netty::test
