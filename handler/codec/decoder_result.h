// DecoderResult: how a decoder reports malformed input in the object that it was decoding, not as an exception. A
// value.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class DecoderResult {
 public:
  static DecoderResult success() { return {}; }
  static DecoderResult failure(Throwable cause) {
    if (!cause) throw NullPointerException("a failed DecoderResult needs a cause");
    DecoderResult result;
    result.cause_ = std::move(cause);
    return result;
  }

  bool isSuccess() const { return !cause_; }
  bool isFailure() const { return !isSuccess(); }
  const Throwable& cause() const { return cause_; }
  std::string toString() const { return cause_ ? "failure(" + cause_.toString() + ")" : "success"; }

 private:
  Throwable cause_;
};

}  // namespace netty
