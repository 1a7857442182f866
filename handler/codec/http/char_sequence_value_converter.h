// CharSequenceValueConverter turns values into the text of a header, and back. Any thread may call it.
//
//   headers.set(HttpHeaderNames::kExpires, CharSequenceValueConverter::convertTimeMillis(deadline));
//
// Each convertTo...() throws IllegalArgumentException unless all of the text is such a value, and the value fits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/util/format.h"

namespace netty {

class CharSequenceValueConverter {
 public:
  CharSequenceValueConverter() = delete;

  // Of anything that fmt can print.
  template <class T>
  static std::string convertObject(const T& value) {
    return fmt::format("{}", value);
  }
  static std::string convertBoolean(bool value) { return value ? "true" : "false"; }
  static std::string convertChar(char value) { return {value}; }
  static std::string convertByte(int8_t value) { return convertLong(value); }
  static std::string convertShort(int16_t value) { return convertLong(value); }
  static std::string convertInt(int32_t value) { return convertLong(value); }
  static std::string convertLong(int64_t value) { return std::to_string(value); }
  // The shortest text that gives the same number again.
  static std::string convertFloat(float value) { return convertObject(value); }
  static std::string convertDouble(double value) { return convertObject(value); }
  // An HTTP date, of a time since 1970.
  static std::string convertTimeMillis(int64_t value);

  // Whether the text is "true", in any case.
  static bool convertToBoolean(std::string_view text);
  // The first byte.
  static char convertToChar(std::string_view text);
  static int8_t convertToByte(std::string_view text);
  static int16_t convertToShort(std::string_view text);
  static int32_t convertToInt(std::string_view text);
  static int64_t convertToLong(std::string_view text);
  static float convertToFloat(std::string_view text);
  static double convertToDouble(std::string_view text);
  static int64_t convertToTimeMillis(std::string_view text);
};

}  // namespace netty
