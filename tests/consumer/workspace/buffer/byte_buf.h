// The consumer's own header, at the path that the library's would have without its prefix.
#pragma once

namespace mine {

inline constexpr char kGreeting[] = "listening on";

}  // namespace mine
