#include "netty_cpp/handler/codec/http/query_string_encoder.h"

#include <utility>

#include "absl/strings/ascii.h"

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
  constexpr std::string_view kPlain = "-_.*~";
  constexpr std::string_view kHex = "0123456789ABCDEF";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte) || kPlain.find(c) != kPlain.npos) {
      uri_ += c;
    } else {
      uri_ += {'%', kHex[byte >> 4], kHex[byte & 15]};
    }
  }
}

}  // namespace netty
