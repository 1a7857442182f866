// The cookie decoders and encoders, strict and lax, and DateFormatter against the C library. It has no settings.
#include <algorithm>
#include <chrono>
#include <ctime>

#include "netty_cpp/handler/codec/http/client_cookie_decoder.h"
#include "netty_cpp/handler/codec/http/client_cookie_encoder.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/handler/codec/http/server_cookie_decoder.h"
#include "netty_cpp/handler/codec/http/server_cookie_encoder.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

struct CookieCodecs {
  ServerCookieDecoder serverDecoder;
  ServerCookieEncoder serverEncoder;
  ClientCookieDecoder clientDecoder;
  ClientCookieEncoder clientEncoder;
};

constexpr CookieCodecs kStrictCodecs = {ServerCookieDecoder::kStrict, ServerCookieEncoder::kStrict,
                                        ClientCookieDecoder::kStrict, ClientCookieEncoder::kStrict};
constexpr CookieCodecs kLaxCodecs = {ServerCookieDecoder::kLax, ServerCookieEncoder::kLax, ClientCookieDecoder::kLax,
                                     ClientCookieEncoder::kLax};

void checkCookieHeader(const CookieCodecs& codecs, std::string_view header) {
  const std::vector<Cookie> all = codecs.serverDecoder.decodeAll(header);
  require(codecs.serverDecoder.decodeAll(codecs.clientEncoder.encode(all)) == all, "a Cookie header returns unchanged");
  const std::vector<Cookie> firsts = codecs.serverDecoder.decode(header);
  require(std::ranges::adjacent_find(firsts, std::greater_equal(), &Cookie::name) == firsts.end(),
          "decode() sorts, and gives each name once");
  for (const Cookie& cookie : firsts) {
    require(*std::ranges::find(all, cookie.name(), &Cookie::name) == cookie, "the first cookie of a name wins");
  }
}

void checkSetCookieHeader(const CookieCodecs& codecs, std::string_view header) {
  std::optional<Cookie> cookie = codecs.clientDecoder.decode(header);
  if (!cookie) return;
  const std::string encoded = codecs.serverEncoder.encode(*cookie);
  // An Expires in the past gives a negative age, and a negative Max-Age reads as 0.
  if (cookie->maxAge() != Cookie::kUndefinedMaxAge) cookie->setMaxAge(std::max<int64_t>(cookie->maxAge(), 0));
  require(codecs.clientDecoder.decode(encoded) == cookie, "a Set-Cookie header returns unchanged");
}

// Any text that the encoder takes must stay in its own field.
void checkCookieFields(const CookieCodecs& codecs, Pieces fields) {
  fields.resize(4);
  Cookie cookie(fields[0], fields[1]);
  cookie.setPath(fields[2]);
  cookie.setDomain(fields[3]);
  const std::optional<std::string> header = unlessRefused([&] { return codecs.serverEncoder.encode(cookie); });
  if (!header) return;
  HttpHeaders().add("set-cookie", *header);
  require(std::ranges::count(*header, ';') == !fields[2].empty() + !fields[3].empty(), "a field adds no attribute");
  const std::optional<Cookie> decoded = codecs.clientDecoder.decode(*header);
  require(decoded.has_value(), "an encoded cookie can be decoded");
  requireSame(cookie.name(), decoded->name(), "a cookie keeps its name");
}

void checkDate(std::chrono::sys_seconds time) {
  const std::time_t seconds = time.time_since_epoch().count();
  std::tm fields = {};
  gmtime_r(&seconds, &fields);
  for (const char* form : {"%a %b %e %H:%M:%S %Y", "%A, %d-%b-%Y %H:%M:%S GMT", "%a, %d %b %Y %H:%M:%S GMT"}) {
    char buffer[64];
    const std::string_view text(buffer, std::strftime(buffer, sizeof buffer, form, &fields));
    require(DateFormatter::parseHttpDate(text) == time, "a date from strftime() is read");
    if (std::string_view(form).starts_with("%a,"))
      requireSame(text, DateFormatter::format(time), "a date is strftime()'s");
  }
}

}  // namespace

void fuzzCookies(Input input) {
  const std::string_view text = input.payload();
  for (const CookieCodecs& codecs : {kStrictCodecs, kLaxCodecs}) {
    checkCookieHeader(codecs, text);
    checkSetCookieHeader(codecs, text);
    checkCookieFields(codecs, input.pieces());
  }
  const std::vector<Cookie> lax = ServerCookieDecoder::kLax.decodeAll(text);
  for (const Cookie& cookie : ServerCookieDecoder::kStrict.decodeAll(text)) {
    require(std::ranges::find(lax, cookie) != lax.end(), "lax takes whatever strict takes");
  }
  if (const auto time = DateFormatter::parseHttpDate(text)) checkDate(*time);
}

}  // namespace netty::fuzz
