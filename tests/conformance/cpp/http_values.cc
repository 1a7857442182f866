// The steps of scenarios/http.txt that need no channel.

#include <chrono>
#include <cstdlib>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "netty_cpp/handler/codec/http/client_cookie_decoder.h"
#include "netty_cpp/handler/codec/http/client_cookie_encoder.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/query_string_decoder.h"
#include "netty_cpp/handler/codec/http/query_string_encoder.h"
#include "netty_cpp/handler/codec/http/server_cookie_decoder.h"
#include "netty_cpp/handler/codec/http/server_cookie_encoder.h"
#include "netty_cpp/tests/conformance/cpp/http_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

constexpr const char* kSameSites[] = {"Lax", "Strict", "None"};

int64_t secondsSince1970() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()).time_since_epoch().count();
}

// An age that comes from Expires depends on the time of the run, so a far one is traced as the minute at which it ends.
std::string describeAge(int64_t age) {
  if (age == Cookie::kUndefinedMaxAge) return "session";
  const bool isFar = std::abs(age) > 100'000'000 && std::abs(age) < 100'000'000'000;
  return isFar ? fmt::format("minute {}", (secondsSince1970() + age + 30) / 60) : std::to_string(age);
}

void traceCookie(const Cookie& cookie) {
  trace(fmt::format("[{}]=[{}] wrap={} path=[{}] domain=[{}] age={} secure={} httpOnly={} sameSite={} partitioned={}",
                    escapeText(cookie.name()), escapeText(cookie.value()), cookie.wrap(), escapeText(cookie.path()),
                    escapeText(cookie.domain()), describeAge(cookie.maxAge()), cookie.isSecure(), cookie.isHttpOnly(),
                    cookie.sameSite() ? kSameSites[static_cast<int>(*cookie.sameSite())] : "null",
                    cookie.isPartitioned()));
}

std::pair<std::string, std::string> splitPair(const std::string& text) {
  return absl::StrSplit(text, absl::MaxSplits('=', 1));
}

Cookie cookieOf(const std::string& word) {
  const std::vector<std::string> fields = absl::StrSplit(word, ',');
  Cookie cookie(unescapeBytes(splitPair(fields[0]).first), unescapeBytes(splitPair(fields[0]).second));
  for (size_t i = 1; i < fields.size(); ++i) {
    const auto [name, value] = splitPair(fields[i]);
    if (name == "path") cookie.setPath(unescapeBytes(value));
    if (name == "domain") cookie.setDomain(unescapeBytes(value));
    if (name == "age") cookie.setMaxAge(std::stoll(value));
    if (name == "wrap") cookie.setWrap(true);
    if (name == "secure") cookie.setSecure(true);
    if (name == "httpOnly") cookie.setHttpOnly(true);
    if (name == "partitioned") cookie.setPartitioned(true);
    if (name == "sameSite") cookie.setSameSite(static_cast<Cookie::SameSite>(std::stoi(value)));
  }
  return cookie;
}

// Puts the whole minutes from now in place of the date in Expires.
std::string withoutClock(std::string header) {
  const size_t name = header.find("Expires=");
  if (name == std::string::npos) return header;
  constexpr size_t kDateSize = 29;
  const auto date = DateFormatter::parseHttpDate(header.substr(name + 8, kDateSize));
  const int64_t ahead = date.value_or(std::chrono::sys_seconds()).time_since_epoch().count() - secondsSince1970();
  return header.replace(name + 8, kDateSize, fmt::format("{} minutes", (ahead + (ahead < 0 ? -30 : 30)) / 60));
}

void performCookieStep(const std::string& verb, bool strict, const Step& words) {
  const ServerCookieDecoder& decoder = strict ? ServerCookieDecoder::kStrict : ServerCookieDecoder::kLax;
  std::vector<Cookie> cookies;
  if (verb == "encodeForServer" || verb == "encodeForClient") {
    for (size_t i = 0; i < words.size(); ++i) cookies.push_back(cookieOf(words[i]));
  }
  if (verb == "encodeForServer") {
    trace(escapeText((strict ? ClientCookieEncoder::kStrict : ClientCookieEncoder::kLax).encode(cookies)));
  } else if (verb == "encodeForClient") {
    const ServerCookieEncoder& encoder = strict ? ServerCookieEncoder::kStrict : ServerCookieEncoder::kLax;
    for (const std::string& header : encoder.encode(cookies)) trace(escapeText(withoutClock(header)));
  } else if (verb == "decodeSetCookie") {
    const auto cookie = (strict ? ClientCookieDecoder::kStrict : ClientCookieDecoder::kLax).decode(unescapeText(words));
    cookie ? traceCookie(*cookie) : trace("null");
  } else {
    cookies = verb == "decodeAll" ? decoder.decodeAll(unescapeText(words)) : decoder.decode(unescapeText(words));
    for (const Cookie& cookie : cookies) traceCookie(cookie);
  }
}

void traceQuery(const QueryStringDecoder& query) {
  trace(fmt::format("rawPath=[{}] rawQuery=[{}]", escapeText(query.rawPath()), escapeText(query.rawQuery())));
  attempt([&] { trace("path=[" + escapeText(query.path()) + "]"); });
  for (const auto& [name, values] : query.parameters()) {
    trace(fmt::format("[{}]=[{}]", escapeText(name), escapeText(absl::StrJoin(values, "] ["))));
  }
}

}  // namespace

bool performValueStep(const Step& step) {
  const std::string& verb = step[0];
  if (step.target() == "cookies") {
    performCookieStep(step.verb(), step[1] == "strict", step.slice(2));
  } else if (verb == "query") {
    traceQuery(QueryStringDecoder(unescapeText(step.slice(4)), step.flag(1), step.integer(2), step.flag(3)));
  } else if (verb == "encodeQuery") {
    QueryStringEncoder encoder(step[1]);
    for (size_t i = 2; i < step.size(); ++i) {
      const auto [name, value] = splitPair(step[i]);
      const std::string bytes = unescapeBytes(value);
      encoder.addParam(unescapeBytes(name), name == step[i] ? std::nullopt : std::optional<std::string_view>(bytes));
    }
    trace(encoder.toString());
  } else if (verb == "parseDate") {
    const auto time = DateFormatter::parseHttpDate(unescapeText(step.slice(1)));
    trace(time ? std::to_string(time->time_since_epoch().count()) : "null");
  } else if (verb == "formatDate") {
    trace(DateFormatter::format(std::chrono::sys_seconds(std::chrono::seconds(step.number(1)))));
  } else {
    return false;
  }
  return true;
}

}  // namespace netty::conformance
