// WireCode is the base of a protocol's numbered constants, of which a peer may also send some that have no name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {

template <class Self, class Number>
class WireCode {
 public:
  constexpr explicit WireCode(Number number) : number_(number) {}
  // Throws IllegalArgumentException if the number does not fit its field. A byte may be given as Java's signed one.
  static Self valueOf(int32_t number) {
    constexpr bool kIsByte = sizeof(Number) == 1;
    return Self(static_cast<Number>(checkInRange(kIsByte ? -128 : 0, kIsByte ? 255 : 65535, number, "the code")));
  }

  constexpr int32_t intValue() const { return number_; }
  constexpr uint8_t byteValue() const
    requires(sizeof(Number) == 1)
  {
    return number_;
  }
  // As in "SUCCESS(0)" and "UNKNOWN(77)".
  std::string toString() const {
    return std::string(static_cast<const Self*>(this)->name()) + "(" + std::to_string(number_) + ")";
  }
  constexpr bool operator==(const WireCode&) const = default;

 protected:
  struct Name {
    Self code;
    std::string_view text;
  };

  std::string_view nameAmong(std::span<const Name> names) const {
    for (const Name& name : names) {
      if (name.code.intValue() == number_) return name.text;
    }
    return "UNKNOWN";
  }

 private:
  Number number_;
};

}  // namespace netty::internal
