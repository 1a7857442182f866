#include "netty_cpp/handler/codec/http/query_string_encoder.h"

#include <utility>

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty {

QueryStringEncoder& QueryStringEncoder::addParam(std::string_view name, std::optional<std::string_view> value) {
  uri_ += std::exchange(hasQuery_, true) ? '&' : '?';
  appendEscaped(name);
  if (value) {
    uri_ += '=';
    appendEscaped(*value);
  }
  return *this;
}

void QueryStringEncoder::appendEscaped(std::string_view text) {
  internal::http::appendPercentEncoded(uri_, text, "-_.*~");
}

}  // namespace netty
