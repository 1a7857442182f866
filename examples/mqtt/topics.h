// Topics, such as "home/kitchen/light", and filters. In a filter, + stands for one level and a last # for any number.
#pragma once

#include <cstddef>
#include <string_view>

namespace mqtt {

constexpr size_t kMaxTopicBytes = 1024;

// Goes through the parts between the slashes, of which there is at least one.
class Levels {
 public:
  explicit Levels(std::string_view text) : text_(text) {}

  bool atEnd() const { return start_ > text_.size(); }
  std::string_view next() {
    const std::string_view level = text_.substr(start_, text_.find('/', start_) - start_);
    start_ += level.size() + 1;
    return level;
  }

 private:
  std::string_view text_;
  size_t start_ = 0;
};

inline bool hasWildcard(std::string_view text) { return text.find_first_of("+#") != text.npos; }

inline bool isTopic(std::string_view text) {
  return !text.empty() && text.size() <= kMaxTopicBytes && !hasWildcard(text);
}

inline bool isFilter(std::string_view text) {
  if (text.empty() || text.size() > kMaxTopicBytes) return false;
  for (Levels levels(text); !levels.atEnd();) {
    const std::string_view level = levels.next();
    if (hasWildcard(level) && level != "+" && !(level == "#" && levels.atEnd())) return false;
  }
  return true;
}

inline bool matches(std::string_view filter, std::string_view topic) {
  if (topic.starts_with('$') && !filter.starts_with('$')) return false;  // Such topics must be asked for by name.
  Levels wanted(filter), given(topic);
  while (!wanted.atEnd()) {
    const std::string_view level = wanted.next();
    if (level == "#") return true;
    if (given.atEnd() || (given.next() != level && level != "+")) return false;
  }
  return given.atEnd();
}

}  // namespace mqtt
