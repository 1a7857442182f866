// Makes every type of this library that has toString(), and a Ref to one, printable with fmt, with ostreams, and with
// Abseil's StrCat(), StrFormat() and logging.
#pragma once

#include <concepts>
#include <iosfwd>
#include <string>
#include <string_view>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/ref.h"

namespace netty {

// Declared for argument-dependent look-up alone, which finds it only for types of this namespace and their subclasses.
template <class T>
void belongsToNetty(const T*);

}  // namespace netty

namespace netty_internal_lookup {

template <class T>
concept Printable = requires(const T& value) {
  belongsToNetty(&value);
  { value.toString() } -> std::convertible_to<std::string>;
};

// Abseil prefers AbslStringify() to operator<<. A class that only inherits the default toString() may have either of
// its own, and that must not lose to ours.
template <class T>
concept HasOwnText = Printable<T> && !requires {
  { &T::toString } -> std::same_as<std::string (netty::ReferenceCounted::*)() const>;
};

}  // namespace netty_internal_lookup

namespace netty {

template <class Traits, netty_internal_lookup::Printable T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const T& value) {
  return out << value.toString();
}

template <class Traits, netty_internal_lookup::Printable T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Ref<T>& ref) {
  return ref ? out << *ref : out << "null";
}

template <class Sink, netty_internal_lookup::HasOwnText T>
void AbslStringify(Sink& sink, const T& value) {
  sink.Append(std::string(value.toString()));
}

template <class Sink, netty_internal_lookup::HasOwnText T>
void AbslStringify(Sink& sink, const Ref<T>& ref) {
  sink.Append(ref ? std::string(ref->toString()) : std::string("null"));
}

}  // namespace netty

namespace netty::internal {

// Formats text, with a string's width and alignment options. Out of line, to keep fmt/format.h out of the headers.
class TextFormatter {
 public:
  constexpr auto parse(fmt::format_parse_context& context) {
    const auto* end = context.begin();
    while (end != context.end() && *end != '}') ++end;
    options_ = std::string_view(context.begin(), end);
    return end;
  }

 protected:
  fmt::format_context::iterator formatText(std::string_view text, fmt::format_context& context) const;

 private:
  std::string_view options_;
};

}  // namespace netty::internal

template <netty_internal_lookup::Printable T>
struct fmt::formatter<T, char, void> : netty::internal::TextFormatter {
  auto format(const T& value, fmt::format_context& context) const { return formatText(value.toString(), context); }
};

template <netty_internal_lookup::Printable T>
struct fmt::formatter<netty::Ref<T>, char, void> : netty::internal::TextFormatter {
  auto format(const netty::Ref<T>& ref, fmt::format_context& context) const {
    return formatText(ref ? ref->toString() : "null", context);
  }
};
