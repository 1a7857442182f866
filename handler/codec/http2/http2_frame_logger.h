// Http2FrameLogger logs a line for each frame that a connection receives or sends, those that the codec answers by
// itself included. It shows no header or data. It is a value.
//
//   Http2FrameCodecBuilder::forServer().frameLogger(Http2FrameLogger(LogLevel::kInfo)).build();
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/util/internal_logger.h"

namespace netty {

class Http2FrameLogger {
 public:
  explicit Http2FrameLogger(LogLevel level, std::string name = "netty.Http2FrameLogger")
      : level_(level), name_(std::move(name)) {}

  bool isEnabled() const { return InternalLogger(name_).isEnabled(level_); }
  LogLevel level() const { return level_; }
  const std::string& name() const { return name_; }

 private:
  LogLevel level_;
  std::string name_;
};

}  // namespace netty
