// How the http2 family spells frames, messages, exceptions and events. java/since42/Http2Notation.java is the
// counterpart.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/transport/channel.h"

namespace netty::conformance::http2 {

using Fields = std::vector<std::pair<std::string, std::string>>;

bool hasWord(const Step& words, std::string_view word);
// The parts of a step between its plus signs.
std::vector<Step> partsOf(const Step& step);
Fields fieldsOf(const Step& words);

// The pseudo-headers are sorted by name, and with `sortsAll` the others are too.
std::string spell(const Fields& fields, bool sortsAll);
std::string spell(const auto& headers, bool sortsAll) {
  Fields fields;
  for (const auto& [name, value] : headers) fields.emplace_back(std::string_view(name), std::string_view(value));
  return spell(fields, sortsAll);
}

std::string bytesOfFrame(const Step& words);
Message messageOf(const Step& words);
Throwable exceptionOf(const Step& words);
Message eventOf(const std::string& name);

}  // namespace netty::conformance::http2
