// The pieces of Prometheus's text format.
#pragma once

#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "netty_cpp/util/format.h"

namespace netty::internal::prometheus {

// What may stand between the quotes of a label.
inline std::string escape(std::string_view value) {
  return absl::StrReplaceAll({value.data(), value.size()}, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}});
}

// The lines before a metric's samples. As is Prometheus's custom, a counter's name ends in "_total".
inline std::string heading(std::string_view name, std::string_view help) {
  return fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, name.ends_with("_total") ? "counter" : "gauge");
}

template <class Number>
std::string sample(std::string_view name, std::string_view labels, Number value) {
  return fmt::format("{}{{{}}} {}\n", name, labels, value);
}

}  // namespace netty::internal::prometheus
