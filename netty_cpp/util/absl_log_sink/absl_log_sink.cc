#include "netty_cpp/util/absl_log_sink/absl_log_sink.h"

// Debian 12's Abseil has no logging. The target cannot be built on it, but the linters still read this file.
#if __has_include("absl/log/absl_log.h")

#include <string>

#include "absl/base/log_severity.h"
#include "absl/log/absl_log.h"
#include "absl/log/log_entry.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/log_text.h"

namespace netty {

void AbslLogSink::log(InternalLogLevel level, std::string_view logger, std::string_view message) {
  using enum InternalLogLevel;
  const absl::LogSeverity severity = level == kError  ? absl::LogSeverity::kError
                                     : level == kWarn ? absl::LogSeverity::kWarning
                                                      : absl::LogSeverity::kInfo;
  const int verbosity = level == kTrace ? 2 : level == kDebug ? 1 : absl::LogEntry::kNoVerbosityLevel;
  ABSL_LOG(LEVEL(severity)).WithVerbosity(verbosity) << internal::escapedForLog(fmt::format("{}: {}", logger, message));
}

}  // namespace netty

#endif
