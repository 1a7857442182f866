// DateFormatter: the dates of HTTP headers and cookies, such as "Sun, 06 Nov 1994 08:49:37 GMT".
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty {

class DateFormatter {
 public:
  DateFormatter() = delete;

  // A time outside the years 1601 to 9999 is moved to the nearest that is inside.
  static std::string format(std::chrono::sys_seconds time);
  // By the lenient rules of RFC 6265, which cover the three forms that HTTP allows. Nothing if it is not a date.
  static std::optional<std::chrono::sys_seconds> parseHttpDate(std::string_view text);
};

}  // namespace netty
