// One fuzz input: "SETTINGS|PAYLOAD", or just a payload. It borrows the bytes.
//
// Each byte of the settings is one choice, counted from '0' so that a corpus is readable, and a missing one is 0. Those
// that the target leaves over are the sizes of the pieces into which the payload is cut.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace netty::fuzz {

using Pieces = std::vector<std::string_view>;

class Input {
 public:
  explicit Input(std::string_view bytes);

  std::string_view payload() const { return payload_; }
  Input withPayload(std::string_view payload) const;

  // The next choice, from 0 to count - 1.
  int32_t pick(int32_t count);
  bool flag() { return pick(2) == 1; }
  template <class T>
  T oneOf(std::initializer_list<T> values) {
    return values.begin()[pick(static_cast<int32_t>(values.size()))];
  }
  // A limit: `usual` for 0, and otherwise 1 to 255.
  int32_t limit(int32_t usual);

  // `bytes` in pieces of the chosen sizes, over and over. None is empty.
  Pieces cut(std::string_view bytes) const;
  Pieces pieces() const { return cut(payload_); }

 private:
  std::string_view settings_;
  std::string_view payload_;
};

Pieces singleBytes(std::string_view bytes);
// Empty parts too.
Pieces split(std::string_view text, std::string_view separators);

}  // namespace netty::fuzz
