// AbslLogSink passes the library's messages to Abseil's logging, which came with Abseil 20230125.
//
//   InternalLoggerFactory::setSink(make<AbslLogSink>());
//
// Warnings and errors keep their severity, and the rest is INFO. Debug has verbosity 1, and trace 2. A message must
// pass InternalLoggerFactory's level, and then Abseil's least severity. It is escaped as the default sink escapes it.
// Any thread may log.
#pragma once

#include <string_view>

#include "netty_cpp/util/internal_logger.h"

namespace netty {

class AbslLogSink final : public LogSink {
 public:
  void log(InternalLogLevel level, std::string_view logger, std::string_view message) override;
};

}  // namespace netty
