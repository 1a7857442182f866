#include "netty_cpp/tests/conformance/cpp/notation.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {

std::string unescapeBytes(const std::string& word) {
  const size_t star = std::min(word.find('*'), word.size());
  std::string once;
  for (size_t i = 0; i < star && word != "-"; ++i) {
    if (word[i] != '\\') {
      once += word[i];
    } else if (const char kind = word.at(++i); kind == 'n' || kind == 'r') {
      once += kind == 'n' ? '\n' : '\r';
    } else {
      once += static_cast<char>(std::stoi(word.substr(i++, 2), nullptr, 16));
    }
  }
  std::string bytes;
  for (int count = star < word.size() ? std::stoi(word.substr(star + 1)) : 1; count > 0; --count) bytes += once;
  return bytes;
}

std::string escapeBytes(std::string_view bytes) {
  std::string word;
  for (const unsigned char byte : bytes) {
    word += byte > ' ' && byte < 127 ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:02x}", byte);
  }
  return word;
}

std::string unescapeText(const Step& words) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    text += (i > 0 ? " " : "") + unescapeBytes(absl::StrReplaceAll(words[i], {{"|", "\\r\\n"}}));
  }
  return text;
}

std::string escapeText(std::string_view bytes) {
  // The scenario files do not keep a run of spaces.
  return absl::StrReplaceAll(escapeBytes(bytes),
                             {{"|", "\\7c"}, {"\\0d\\0a", "|"}, {"\\20\\20", "\\20\\20"}, {"\\20", " "}});
}

}  // namespace netty::conformance
