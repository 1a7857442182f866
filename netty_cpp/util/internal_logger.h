// The library's only way of logging, and the place where an application plugs in its own log.
//
//   constexpr InternalLogger kLogger = InternalLoggerFactory::getInstance("MyHandler");
//   kLogger.warn("{} closed early: {}", ctx.channel(), cause);
//
// Any thread may log or change the settings, at any time, static initialisation and exit included.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/ref.h"

namespace netty {

enum class InternalLogLevel : uint8_t { kTrace, kDebug, kInfo, kWarn, kError };
using LogLevel = InternalLogLevel;

// Receives messages as they were formatted, on the thread that logs, so several calls may run at once.
class LogSink : public ReferenceCounted {
 public:
  virtual void log(InternalLogLevel level, std::string_view logger, std::string_view message) = 0;
};

class InternalLogger {
 public:
  // The name is not copied.
  constexpr explicit InternalLogger(std::string_view name) : name_(name) {}

  std::string_view name() const { return name_; }
  bool isEnabled(InternalLogLevel level) const noexcept;

  // Never throws, whatever the sink or an argument's formatter does.
  template <class... Args>
  void log(InternalLogLevel level, fmt::format_string<const Args&...> format, const Args&... args) const noexcept {
#if FMT_VERSION >= 100000
    if (isEnabled(level)) write(level, format.get(), fmt::make_format_args(args...));
#else
    if (isEnabled(level)) write(level, format, fmt::make_format_args(args...));
#endif
  }
  template <class... Args>
  void debug(fmt::format_string<const Args&...> format, const Args&... args) const noexcept {
    log(InternalLogLevel::kDebug, format, args...);
  }
  template <class... Args>
  void info(fmt::format_string<const Args&...> format, const Args&... args) const noexcept {
    log(InternalLogLevel::kInfo, format, args...);
  }
  template <class... Args>
  void warn(fmt::format_string<const Args&...> format, const Args&... args) const noexcept {
    log(InternalLogLevel::kWarn, format, args...);
  }
  template <class... Args>
  void error(fmt::format_string<const Args&...> format, const Args&... args) const noexcept {
    log(InternalLogLevel::kError, format, args...);
  }

 private:
  void write(InternalLogLevel level, fmt::string_view format, fmt::format_args args) const noexcept;

  std::string_view name_;
};

class InternalLoggerFactory {
 public:
  static constexpr InternalLogger getInstance(std::string_view name) { return InternalLogger(name); }

  // Both return the previous setting. The null sink, the default, writes to standard error, with the time in UTC, the
  // level and the thread's name. It indents every line of a message after the first and escapes other control
  // characters, so that a peer's text cannot pose as a log entry.
  static Ref<LogSink> setSink(Ref<LogSink> sink);
  // The least severe level that is logged; kInfo by default.
  static InternalLogLevel setLevel(InternalLogLevel level);
};

}  // namespace netty
