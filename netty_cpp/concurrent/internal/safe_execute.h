// How every executor runs a task.
#pragma once

#include "netty_cpp/concurrent/runnable.h"

namespace netty::internal {

// Runs the task and destroys it. What it throws is logged.
void safeExecute(AnyRunnable&& task) noexcept;

// Throws NullPointerException for an empty or moved-from task, on the thread that made the mistake.
void checkTask(const AnyRunnable& task);

}  // namespace netty::internal
