// How scenarios and traces spell bytes. java/Notation.java is the counterpart.
#pragma once

#include <string>
#include <string_view>

#include "netty_cpp/tests/conformance/cpp/family.h"

namespace netty::conformance {

// A word takes \n, \r and \HH. The word `-` is no bytes, and `ab*3` repeats.
std::string unescapeBytes(const std::string& word);
// Gives one word, with \HH for each byte that is not a visible ASCII character.
std::string escapeBytes(std::string_view bytes);

// For protocols that are made of lines: such words with a space between each, in which `|` stands for CRLF.
std::string unescapeText(const Step& words);
std::string escapeText(std::string_view bytes);

}  // namespace netty::conformance
