// QueryStringDecoder against a model, QueryStringEncoder as its inverse, and AbsoluteUri. Settings: whether there is no
// path, maxParams, and whether a semicolon is a normal character.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/query_string_decoder.h"
#include "netty_cpp/handler/codec/http/query_string_encoder.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

using Parameters = QueryStringDecoder::Parameters;

std::optional<std::string> unescaped(std::string_view text, char plus) {
  std::string bytes;
  bool isFirst = true;
  for (std::string_view part : split(text, "%")) {
    if (!std::exchange(isFirst, false)) {
      if (part.size() < 2 || !absl::ascii_isxdigit(part[0]) || !absl::ascii_isxdigit(part[1])) return std::nullopt;
      bytes += static_cast<char>(std::stoi(std::string(part.substr(0, 2)), nullptr, 16));
      part.remove_prefix(2);
    }
    std::ranges::replace_copy(part, std::back_inserter(bytes), '+', plus);
  }
  return bytes;
}

std::optional<Parameters> parametersIn(std::string_view query, std::string_view separators, int32_t room) {
  Parameters parameters;
  for (const std::string_view pair : split(query, separators)) {
    const size_t start = pair.find_first_not_of('=');
    if (start == pair.npos) continue;
    if (room-- <= 0) return std::nullopt;
    const size_t equals = pair.find('=', start);
    const std::optional<std::string> name = unescaped(pair.substr(start, equals - start), ' ');
    const std::optional<std::string> value = unescaped(equals == pair.npos ? "" : pair.substr(equals + 1), ' ');
    if (!name || !value) return std::nullopt;
    parameters[*name].push_back(*value);
  }
  return parameters;
}

void checkQueryDecoder(Input& input) {
  const bool hasPath = !input.flag();
  const int32_t maxParams = input.limit(QueryStringDecoder::kDefaultMaxParams);
  const bool plainSemicolon = input.flag();
  const QueryStringDecoder decoder(input.payload(), hasPath, maxParams, plainSemicolon);

  std::string_view query = split(input.payload(), "#").front();
  const std::string_view path = hasPath ? split(query, "?").front() : "";
  query.remove_prefix(path.size());
  if (query.starts_with('?')) query.remove_prefix(1);
  requireSame(path, decoder.rawPath(), "the path ends at ? or #");
  requireSame(query, decoder.rawQuery(), "the query lies between ? and #");
  require(unlessRefused([&] { return decoder.path(); }) == unescaped(path, '+'), "the path is the model's");
  require(unlessRefused([&] { return decoder.parameters(); }) ==
              parametersIn(query, plainSemicolon ? "&" : "&;", maxParams),
          "the parameters are the model's");
}

void checkQueryEncoder(const Pieces& pieces) {
  QueryStringEncoder encoder("/");
  Parameters expected;
  for (size_t i = 0; i < pieces.size(); i += 2) {
    const auto value = i + 1 < pieces.size() ? std::optional(pieces[i + 1]) : std::nullopt;
    encoder.addParam(pieces[i], value);
    expected[std::string(pieces[i])].emplace_back(value.value_or(""));
  }
  const std::string uri = encoder.toString();
  require(std::ranges::all_of(uri, absl::ascii_isgraph), "an encoded query is fit for a request line");
  require(QueryStringDecoder(uri, true, INT32_MAX).parameters() == expected, "encoded parameters decode unchanged");
}

void checkAbsoluteUri(std::string_view text) {
  const std::optional<AbsoluteUri> uri = AbsoluteUri::tryParse(text);
  if (!uri) return;
  const std::string user = uri->userInfo ? std::string(*uri->userInfo) + "@" : "";
  requireSame(split(text, "#").front(),
              std::string(uri->scheme).append("://").append(user).append(uri->authority).append(uri->pathAndQuery),
              "a URI's parts add up to it");
  require(uri->authority.find_first_of("/?#@") == text.npos && user.find_first_of("/?#") == text.npos,
          "an authority holds no delimiter");
  require(uri->target().starts_with('/'), "a target starts with a slash");
}

}  // namespace

void fuzzQueryString(Input input) {
  checkQueryDecoder(input);
  checkQueryEncoder(input.pieces());
  checkAbsoluteUri(input.payload());
}

}  // namespace netty::fuzz
