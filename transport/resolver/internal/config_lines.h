// Reads the words of a hosts file or a resolv.conf, however an editor has saved it. Internal.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// The words of each line that has any before its comment.
using ConfigLines = std::vector<std::vector<std::string>>;

// Both throw IOException for text in UTF-16, and the second also for a file that cannot be read.
ConfigLines readConfigLines(std::istream& text);
ConfigLines readConfigLines(const std::string& path);

}  // namespace netty::internal
