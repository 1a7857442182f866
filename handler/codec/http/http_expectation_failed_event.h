// The user event that a server's pipeline gets when a request's Expect header has been refused.
#pragma once

#include "netty_cpp/util/requirements.h"

namespace netty {

struct HttpExpectationFailedEvent {};

}  // namespace netty
