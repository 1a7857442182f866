#include "netty_cpp/util/exceptions.h"

#include <utility>

namespace netty {

Exception::Exception(std::string message, Throwable cause) : message_(std::move(message)), cause_(std::move(cause)) {}

Exception::Exception(Throwable cause) : message_(cause.what()), cause_(std::move(cause)) {}

const char* Exception::what() const noexcept { return message_.c_str(); }

std::string Exception::toString() const {
  std::string text = internal::simpleTypeName(typeid(*this));
  if (!message_.empty()) text += ": " + message_;
  if (cause_) text += "; caused by " + cause_.toString();
  return text;
}

IOException::IOException(std::string_view call, std::error_code code)
    : Exception(std::string(call) + " failed: " + code.message()), code_(code) {}

}  // namespace netty
