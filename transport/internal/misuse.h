// Overloads that exist only to turn a common slip into one line of advice use these. Internal.
#pragma once

#include <tuple>
#include <type_traits>

#include "netty_cpp/transport/channel_handler.h"

namespace netty::internal {

template <class T>
concept RawHandler = std::is_pointer_v<std::decay_t<T>> && std::is_convertible_v<std::decay_t<T>, ChannelHandler*>;

// An earlier argument may be a pointer that only says which handler is meant.
template <class... Args>
concept EndsWithRawHandler =
    sizeof...(Args) > 0 && RawHandler<std::tuple_element_t<sizeof...(Args), std::tuple<void, Args...>>>;

template <class Result, class... Args>
Result refuseRawHandler() {
  static_assert(sizeof...(Args) == 0,
                "write make<MyHandler>(...) in place of new MyHandler(...), and Ref(*this) in place of this");
  __builtin_unreachable();
}

}  // namespace netty::internal
