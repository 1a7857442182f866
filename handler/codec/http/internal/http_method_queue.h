// What a codec remembers of each unanswered request: the methods that change how a response is framed. Internal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/http_request.h"

namespace netty::internal {

enum class HttpMethodKind : char { kOther, kHead, kConnect, kUnknown };

class HttpMethodQueue {
 public:
  int64_t size() const { return size_; }
  // Whether every request in the queue is kOther.
  bool hasOnlyOthers() const { return kinds_.empty(); }

  // `text` is a method, or a request line.
  [[gnu::always_inline]] static HttpMethodKind kindOf(std::string_view text) {
    const auto startsWithWord = [text](std::string_view word) {
      return text.starts_with(word) && (text.size() == word.size() || text[word.size()] == ' ');
    };
    using enum HttpMethodKind;
    return startsWithWord("HEAD") ? kHead : startsWithWord("CONNECT") ? kConnect : kOther;
  }

  void add(const HttpMessage& request) { add(kindOf(request.as<HttpRequest>()->method().asciiName())); }
  void add(HttpMethodKind kind) {
    if (kind != HttpMethodKind::kOther) {
      kinds_.resize(first_ + size_, static_cast<char>(HttpMethodKind::kOther));
      kinds_.push_back(static_cast<char>(kind));
    }
    ++size_;
  }

  // Undoes the last add().
  void removeLast() {
    --size_;
    if (std::ssize(kinds_) > first_ + size_) kinds_.pop_back();
    if (std::ssize(kinds_) == first_) kinds_.erase(0, std::exchange(first_, 0));
  }

  // Removes the oldest request. An empty queue gives kOther.
  HttpMethodKind poll() {
    if (size_ > 0) --size_;
    if (kinds_.empty()) return HttpMethodKind::kOther;
    const auto kind = static_cast<HttpMethodKind>(kinds_[first_++]);
    if (2 * first_ >= std::ssize(kinds_)) kinds_.erase(0, std::exchange(first_, 0));
    return kind;
  }

 private:
  std::string kinds_;  // Requests past the string's end are kOther, so the string is nearly always empty.
  int64_t first_ = 0;
  int64_t size_ = 0;
};

}  // namespace netty::internal
