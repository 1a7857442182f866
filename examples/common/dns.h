// The flag of the examples that resolve names on their loops: --dns.
#pragma once

#include "netty_cpp/examples/common/example.h"

namespace example {

// Asks the server at --dns, or else the system's.
netty::Ref<netty::AddressResolver> newResolver(const Transport& transport);

}  // namespace example
