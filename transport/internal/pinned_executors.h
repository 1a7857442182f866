// Which executor of a group a channel's handlers run on. Few channels use a group, so this is kept in an attribute.
#pragma once

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/util/attribute_map.h"

namespace netty::internal {

// The group's next executor at the first call, and the same one until the channel ends. Any thread may call it.
Ref<EventExecutor> pinnedExecutorOf(AttributeMap& channel, EventExecutorChooser& group);

}  // namespace netty::internal
