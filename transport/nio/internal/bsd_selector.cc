// The system's Selector on macOS and FreeBSD.
#if defined(__APPLE__) || defined(__FreeBSD__)

#include "netty_cpp/transport/nio/kqueue_selector/kqueue_provider.h"

namespace netty {

Ref<SelectorProvider> SelectorProvider::provider() { return internal::kqueueSelectorProvider(); }

}  // namespace netty

#endif
