// What an SslHandler is to code that must find one in a pipeline without linking TLS.
#pragma once

#include "netty_cpp/util/ref.h"

namespace netty::internal {

class EncryptingHandler : public virtual ReferenceCounted {};

}  // namespace netty::internal
