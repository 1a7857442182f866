#include "netty_cpp/handler/codec/http/date_formatter.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/format.h"

namespace netty {

using namespace std::chrono;

namespace {

constexpr std::array<std::string_view, 7> kWeekdays = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
constexpr std::array<std::string_view, 12> kMonths = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                      "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
constexpr sys_seconds kEarliest = sys_days(year(1601) / 1 / 1);
constexpr sys_seconds kLatest = sys_days(year(10000) / 1 / 1) - seconds(1);

bool isWordChar(char c) { return absl::ascii_isalnum(c) || c == ':'; }

// The digits that open `word`, if there are as many as allowed.
std::optional<int64_t> leadingNumber(std::string_view word, size_t fewest, size_t most) {
  const std::string_view digits = word.substr(0, word.find_first_not_of("0123456789"));
  return digits.size() >= fewest && digits.size() <= most ? internal::http::parseUnsigned(digits) : std::nullopt;
}

// A time that is out of range comes as a whole day.
std::optional<seconds> timeOfDay(std::string_view word) {
  seconds total(0);
  bool inRange = true;
  for (const int64_t limit : {24, 60, 60}) {
    const std::optional<int64_t> field = leadingNumber(internal::http::takeElement(word, ':'), 1, 2);
    if (!field) return std::nullopt;
    inRange = inRange && *field < limit;
    total = total * 60 + seconds(*field);
  }
  return inRange ? total : days(1);
}

std::optional<int64_t> monthNumber(std::string_view word) {
  const auto* found = std::ranges::find_if(
      kMonths, [&](std::string_view name) { return AsciiString::contentEqualsIgnoreCase(name, word.substr(0, 3)); });
  return found != kMonths.end() ? std::optional(found - kMonths.begin() + 1) : std::nullopt;
}

}  // namespace

std::string DateFormatter::format(sys_seconds time) {
  time = std::clamp(time, kEarliest, kLatest);
  const sys_days midnight = floor<days>(time);
  const year_month_day date(midnight);
  const hh_mm_ss clock(time - midnight);
  return fmt::format("{}, {:02} {} {} {:02}:{:02}:{:02} GMT", kWeekdays[weekday(midnight).c_encoding()],
                     unsigned{date.day()}, kMonths[unsigned{date.month()} - 1], int{date.year()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

std::optional<sys_seconds> DateFormatter::parseHttpDate(std::string_view text) {
  std::optional<seconds> time;
  std::optional<int64_t> dayOf, monthOf, yearOf;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, isWordChar));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    // A word is the first of these that is missing, and that it can be.
    if (!time && (time = timeOfDay(word))) continue;
    if (!dayOf && (dayOf = leadingNumber(word, 1, 2))) continue;
    if (!monthOf && (monthOf = monthNumber(word))) continue;
    if (!yearOf) yearOf = leadingNumber(word, 2, 4);
  }
  if (!time || !dayOf || !monthOf || !yearOf || *time >= days(1)) return std::nullopt;
  if (*yearOf < 100) *yearOf += *yearOf < 70 ? 2000 : 1900;
  const year_month_day date = year(*yearOf) / month(*monthOf) / day(*dayOf);
  if (!date.ok() || sys_days(date) < kEarliest) return std::nullopt;
  return sys_days(date) + *time;
}

}  // namespace netty
