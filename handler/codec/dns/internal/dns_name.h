// Domain names, as text and on the wire. In the text, `\.` and `\\` are those characters inside a label, and `\DDD` is
// any byte that is not printable ASCII, as in a zone file. Internal.
#pragma once

#include <string>
#include <string_view>

#include "netty_cpp/buffer/byte_buf.h"

namespace netty::internal {

// The labels with their lengths, and the final zero. Throws IllegalArgumentException for text that is no name.
std::string dnsNameToWire(std::string_view text);
// The text of a well-formed name without pointers. It ends with a dot.
std::string dnsNameToText(std::string_view wire);
// Reads a name, and gives it without pointers. They count from index 0 of the buffer. Throws CorruptedFrameException.
std::string readDnsName(ByteBuf& in);

}  // namespace netty::internal
