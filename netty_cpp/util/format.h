// fmt::format() and fmt::print(), from the lightest header that has them.
#pragma once

#include "fmt/core.h"  // IWYU pragma: export
#include "netty_cpp/util/requirements.h"

#if FMT_VERSION >= 110000
#include "fmt/format.h"  // IWYU pragma: export
#endif
