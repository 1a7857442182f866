// What a codec remembers of each unanswered request: the methods that change how a response is framed. Internal.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/http_request.h"

namespace netty::internal {

enum class HttpMethodKind : char { kOther, kHead, kConnect };

class HttpMethodQueue {
 public:
  int64_t size() const { return std::ssize(kinds_) - first_; }

  void add(const HttpMessage& request) {
    using enum HttpMethodKind;
    const std::string_view method = request.as<HttpRequest>()->method().asciiName();
    kinds_.push_back(static_cast<char>(method == "HEAD" ? kHead : method == "CONNECT" ? kConnect : kOther));
  }

  // kOther if there is none.
  HttpMethodKind poll() {
    if (size() == 0) return HttpMethodKind::kOther;
    const auto kind = static_cast<HttpMethodKind>(kinds_[first_++]);
    if (first_ >= size()) kinds_.erase(0, std::exchange(first_, 0));
    return kind;
  }

 private:
  std::string kinds_;  // Holds the usual few without allocating.
  int64_t first_ = 0;
};

}  // namespace netty::internal
