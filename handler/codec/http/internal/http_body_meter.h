// HttpBodyMeter checks that a body which is written has the length that its head declares. A peer would take the bytes
// past that length for the next message, and the next message for the bytes that are missing. Internal.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/http/http_headers.h"

namespace netty::internal {

// Which of the usual rules for the length of a body hold for a message.
enum class HttpBodyRule : uint8_t {
  kDeclaredOrNone,        // A request.
  kDeclaredOrUntilClose,  // A response.
  kPerhapsLeftOut,        // A response to an unknown request, which may have been HEAD.
  kLeftOut,               // Whatever is written as its body is dropped.
};

class HttpBodyMeter {
 public:
  // Takes a body of any length.
  HttpBodyMeter() = default;
  // For a body that is not chunked.
  HttpBodyMeter(const HttpHeaders& headers, HttpBodyRule rule);

  // Counts the next part of the body. False if the body can no longer be the declared one.
  bool admits(int64_t bytes, bool isLast) {
    counted_ += bytes;
    if (declared_ == kAny || (isLast && counted_ == 0 && mayBeLeftOut_)) return true;
    return isLast ? counted_ == declared_ : counted_ <= declared_;
  }
  // Throws EncoderException, which says what admits() found.
  [[noreturn]] void refuse() const;

 private:
  static constexpr int64_t kAny = -1;
  static constexpr int64_t kUnreadable = -2;

  int64_t declared_ = kAny;
  int64_t counted_ = 0;
  bool mayBeLeftOut_ = false;
  bool hasHeader_ = false;
};

}  // namespace netty::internal
