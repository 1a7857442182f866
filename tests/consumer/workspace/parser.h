// What the rest of a program sees of the handlers in parser.cc. It includes nothing of the library, and throws nothing.
#pragma once

#include <string>
#include <string_view>

namespace mine {

// Sends the text through a pipeline, and tells what happened there.
std::string parse(std::string_view text) noexcept;

}  // namespace mine
