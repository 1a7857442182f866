#include "netty_cpp/handler/codec/http/char_sequence_value_converter.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

[[noreturn]] void refuseText(std::string_view text, const char* kind) {
  throw IllegalArgumentException(internal::http::excerpt(text) + " is not " + kind);
}

template <class Integer>
Integer integerIn(std::string_view text) {
  int64_t value = 0;
  if (!absl::SimpleAtoi({text.data(), text.size()}, &value) || !std::in_range<Integer>(value)) {
    refuseText(text, "an integer that fits");
  }
  return static_cast<Integer>(value);
}

}  // namespace

std::string CharSequenceValueConverter::convertTimeMillis(int64_t value) {
  using namespace std::chrono;
  return DateFormatter::format(sys_seconds(floor<seconds>(milliseconds(value))));
}

bool CharSequenceValueConverter::convertToBoolean(std::string_view text) {
  return AsciiString::contentEqualsIgnoreCase(text, "true");
}

char CharSequenceValueConverter::convertToChar(std::string_view text) {
  if (text.empty()) refuseText(text, "a character");
  return text.front();
}

int8_t CharSequenceValueConverter::convertToByte(std::string_view text) { return integerIn<int8_t>(text); }
int16_t CharSequenceValueConverter::convertToShort(std::string_view text) { return integerIn<int16_t>(text); }
int32_t CharSequenceValueConverter::convertToInt(std::string_view text) { return integerIn<int32_t>(text); }
int64_t CharSequenceValueConverter::convertToLong(std::string_view text) { return integerIn<int64_t>(text); }

float CharSequenceValueConverter::convertToFloat(std::string_view text) {
  float value = 0;
  if (!absl::SimpleAtof({text.data(), text.size()}, &value)) refuseText(text, "a number");
  return value;
}

double CharSequenceValueConverter::convertToDouble(std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod({text.data(), text.size()}, &value)) refuseText(text, "a number");
  return value;
}

int64_t CharSequenceValueConverter::convertToTimeMillis(std::string_view text) {
  const auto time = DateFormatter::parseHttpDate(text);
  if (!time) refuseText(text, "a date");
  return std::chrono::milliseconds(time->time_since_epoch()).count();
}

}  // namespace netty
