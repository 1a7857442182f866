#include "netty_cpp/tests/fuzz/input.h"

namespace netty::fuzz {
namespace {

int32_t choiceOf(char setting) { return static_cast<uint8_t>(setting - '0'); }

}  // namespace

Input::Input(std::string_view bytes) : payload_(bytes) {
  if (const size_t bar = bytes.find('|'); bar != bytes.npos) {
    settings_ = bytes.substr(0, bar);
    payload_ = bytes.substr(bar + 1);
  }
}

Input Input::withPayload(std::string_view payload) const {
  Input other = *this;
  other.payload_ = payload;
  return other;
}

int32_t Input::pick(int32_t count) {
  if (settings_.empty()) return 0;
  const int32_t choice = choiceOf(settings_.front());
  settings_.remove_prefix(1);
  return choice % count;
}

int32_t Input::limit(int32_t usual) {
  const int32_t choice = pick(256);
  return choice == 0 ? usual : choice;
}

Pieces Input::cut(std::string_view bytes) const {
  const std::string_view sizes = settings_.empty() ? "26C" : settings_;
  Pieces pieces;
  while (!bytes.empty()) {
    pieces.push_back(bytes.substr(0, 1 + choiceOf(sizes[pieces.size() % sizes.size()])));
    bytes.remove_prefix(pieces.back().size());
  }
  return pieces;
}

Pieces singleBytes(std::string_view bytes) { return Input("0|").cut(bytes); }

Pieces split(std::string_view text, std::string_view separators) {
  Pieces parts;
  for (size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(separators);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

}  // namespace netty::fuzz
