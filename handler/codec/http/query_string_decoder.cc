#include "netty_cpp/handler/codec/http/query_string_decoder.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

std::string percentDecode(std::string_view text, char plusMeans) {
  std::string decoded;
  internal::http::appendPercentDecoded(decoded, text, plusMeans);
  return decoded;
}

}  // namespace

QueryStringDecoder::QueryStringDecoder(std::string_view uri, bool hasPath, int32_t maxParams,
                                       bool semicolonIsNormalChar)
    : uri_(uri),
      pathLength_(hasPath ? std::min(uri.find_first_of("?#"), uri.size()) : 0),
      maxParams_(internal::checkAtLeast(1, maxParams, "maxParams")),
      semicolonIsNormalChar_(semicolonIsNormalChar) {}

std::string QueryStringDecoder::rawQuery() const {
  std::string_view query = std::string_view(uri_).substr(pathLength_);
  if (query.starts_with('?')) query.remove_prefix(1);
  return std::string(query.substr(0, query.find('#')));
}

std::string QueryStringDecoder::path() const { return percentDecode(rawPath(), '+'); }

std::string QueryStringDecoder::decodeComponent(std::string_view text) { return percentDecode(text, ' '); }

const QueryStringDecoder::Parameters& QueryStringDecoder::parameters() const& {
  if (!parameters_) parameters_ = parseParameters();
  return *parameters_;
}

QueryStringDecoder::Parameters QueryStringDecoder::parseParameters() const {
  Parameters parameters;
  const std::string query = rawQuery();
  int32_t count = 0;
  for (std::string_view rest = query; !rest.empty();) {
    std::string_view pair = rest.substr(0, rest.find_first_of(semicolonIsNormalChar_ ? "&" : "&;"));
    rest.remove_prefix(std::min(rest.size(), pair.size() + 1));
    while (pair.starts_with('=')) pair.remove_prefix(1);  // As in Netty, "=a" is the name "a".
    if (pair.empty()) continue;
    if (count == maxParams_) {
      throw IllegalArgumentException("the query has more than " + std::to_string(maxParams_) +
                                     " parameters, which is the limit that maxParams sets");
    }
    const std::string_view name = pair.substr(0, pair.find('='));
    parameters[decodeComponent(name)].push_back(decodeComponent(pair.substr(std::min(pair.size(), name.size() + 1))));
    ++count;
  }
  return parameters;
}

}  // namespace netty
