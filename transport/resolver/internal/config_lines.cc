#include "netty_cpp/transport/resolver/internal/config_lines.h"

#include <cerrno>
#include <fstream>
#include <utility>

#include "absl/strings/str_split.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

ConfigLines readConfigLines(std::istream& text) {
  ConfigLines lines;
  for (std::string chunk; std::getline(text, chunk);) {
    if (chunk.starts_with("\xff\xfe") || chunk.starts_with("\xfe\xff"))
      throw IOException("the file is in UTF-16; save it as UTF-8");
    if (chunk.starts_with("\xef\xbb\xbf")) chunk.erase(0, 3);
    for (const absl::string_view line : absl::StrSplit(chunk, '\r')) {
      std::vector<std::string> words =
          absl::StrSplit(line.substr(0, line.find_first_of("#;")), absl::ByAnyChar(" \t"), absl::SkipEmpty());
      if (!words.empty()) lines.push_back(std::move(words));
    }
  }
  return lines;
}

ConfigLines readConfigLines(const std::string& path) {
  std::ifstream file(path);
  ConfigLines lines = readConfigLines(file);
  if (!file.eof()) throw IOException("read(" + path + ")", {errno, std::generic_category()});
  return lines;
}

}  // namespace netty::internal
