// Lets nghttp2 take its small blocks, of which each stream needs several, from the object pool. Internal.
#pragma once

#include <nghttp2/nghttp2.h>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

nghttp2_mem pooledNghttp2Memory();

}  // namespace netty::internal
