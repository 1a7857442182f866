// HttpHeaders: names and values, in the order added. Names keep their case, and match in any case.
//
//   response->headers().set(HttpHeaderNames::kContentType, "text/plain").setInt(HttpHeaderNames::kContentLength, 5);
//   if (std::optional<AsciiString> host = request.headers().get(HttpHeaderNames::kHost)) route(*host);
//
// It is a value. It holds the header lines as they are on the wire, and shares them with its copies until it is
// changed. More than a few decoded lines also share the buffer that they came in. Threads are as for a std::string.
// Headers from an HttpHeadersFactory may have rules, which their copies keep.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http/http_header_name.h"
#include "netty_cpp/handler/codec/http/internal/http_header_lines.h"
#include "netty_cpp/util/ascii_string.h"

namespace netty {

class HttpHeaders;

namespace internal {

// What a factory asks of its headers, beyond their own checks.
class HttpHeaderRules : public ReferenceCounted {
 public:
  // Adds `more` to `headers` with append(), or throws and changes nothing.
  virtual void add(HttpHeaders& headers, const HttpHeaders& more) const = 0;
  // Whether the values of that name share one line.
  virtual bool combines(std::string_view name) const = 0;
};

// Header lines that a decoder has found to be well-formed.
struct CheckedHeaderLines {
  const ByteBuf& input;
  std::string_view text;  // It lies among the readable bytes of the input.
  http::NameBits names;
};

}  // namespace internal

class HttpHeaders {
 public:
  // Valid as long as the iterator that gave it.
  struct Entry {
    std::string_view name;
    std::string_view value;
  };
  class Iterator;

  HttpHeaders() = default;
  HttpHeaders(const HttpHeaders&) = default;
  HttpHeaders(HttpHeaders&& other) noexcept
      : lines_(std::move(other.lines_)), names_(std::exchange(other.names_, 0)), rules_(std::move(other.rules_)) {}
  HttpHeaders& operator=(const HttpHeaders&) = default;
  HttpHeaders& operator=(HttpHeaders&& other) noexcept {
    rules_ = std::move(other.rules_);
    return takeLines(std::move(other));
  }

  // The first value of that name.
  std::optional<AsciiString> get(std::string_view name) const;
  AsciiString get(std::string_view name, std::string_view defaultValue) const;
  // Nothing if there is none, or it is not a number that fits.
  std::optional<int32_t> getInt(std::string_view name) const;
  int32_t getInt(std::string_view name, int32_t defaultValue) const { return getInt(name).value_or(defaultValue); }
  std::optional<int16_t> getShort(std::string_view name) const;
  int16_t getShort(std::string_view name, int16_t defaultValue) const { return getShort(name).value_or(defaultValue); }
  // Since 1970. Nothing if there is none, or it is not a date.
  std::optional<int64_t> getTimeMillis(std::string_view name) const;
  int64_t getTimeMillis(std::string_view name, int64_t defaultValue) const {
    return getTimeMillis(name).value_or(defaultValue);
  }
  std::vector<AsciiString> getAll(std::string_view name) const;
  std::optional<std::string> getAsString(std::string_view name) const { return std::optional<std::string>(find(name)); }
  std::vector<std::string> getAllAsString(std::string_view name) const;
  // A copy of every name and value. A loop over the headers themselves copies none.
  std::vector<std::pair<std::string, std::string>> entries() const;
  // Each name once, as it was first spelled.
  std::vector<std::string> names() const;

  bool contains(std::string_view name) const;
  bool contains(const HttpHeaderName& name) const { return has(name, name.summary().bits); }
  bool contains(std::string_view name, std::string_view value, bool ignoreCase) const;
  // The same for values that are comma-separated lists: whether one of them has this element.
  bool containsValue(std::string_view name, std::string_view value, bool ignoreCase) const;
  bool containsValue(const HttpHeaderName& name, std::string_view value, bool ignoreCase) const {
    return (names_ & name.summary().bits) != 0 && containsValue(std::string_view(name), value, ignoreCase);
  }
  bool isEmpty() const { return wireText().empty(); }
  int32_t size() const;

  // Blanks around a value are dropped. A name that is not a token, or a value with CR, LF or another control character
  // but tab, throws IllegalArgumentException and changes nothing. set() replaces every value of that name.
  HttpHeaders& add(std::string_view name, std::string_view value);
  HttpHeaders& set(std::string_view name, std::string_view value);
  HttpHeaders& addInt(std::string_view name, int64_t value);
  HttpHeaders& setInt(std::string_view name, int64_t value);
  HttpHeaders& addShort(std::string_view name, int16_t value) { return addInt(name, value); }
  HttpHeaders& setShort(std::string_view name, int16_t value) { return setInt(name, value); }
  // These overloads are inline, because an HttpHeaderName has been checked at compile time.
  [[gnu::always_inline]] HttpHeaders& add(const HttpHeaderName& name, std::string_view value) {
    return addValue(name, name.summary().bits, value);
  }
  HttpHeaders& set(const HttpHeaderName& name, std::string_view value) {
    return contains(name) ? set(std::string_view(name), value) : add(name, value);
  }
  [[gnu::always_inline]] HttpHeaders& addInt(const HttpHeaderName& name, int64_t value) {
    return addChecked(name, name.summary().bits, Decimal(value).view());
  }
  HttpHeaders& setInt(const HttpHeaderName& name, int64_t value) {
    return contains(name) ? setInt(std::string_view(name), value) : addInt(name, value);
  }
  HttpHeaders& add(const HttpHeaders& headers);
  HttpHeaders& set(const HttpHeaders& headers);
  // Replaces only the names that `headers` has.
  HttpHeaders& setAll(const HttpHeaders& headers);
  HttpHeaders& remove(std::string_view name);
  HttpHeaders& clear() { return takeLines(HttpHeaders()); }
  HttpHeaders copy() const { return *this; }

  // A loop sees the headers as they were when it began, and may change them.
  Iterator begin() const;
  std::default_sentinel_t end() const { return {}; }

  // Every line with its CRLF. Valid until the next change.
  std::string_view wireText() const { return lines_.view(); }
  // One "name: value" to a line.
  std::string toString() const;

  // The rest is for the library's codecs.
  explicit HttpHeaders(Ref<const internal::HttpHeaderRules> rules) : rules_(std::move(rules)) {}
  // Calls `visit(Entry)` for each header, at less cost than a loop. The visitor must not change these headers.
  template <class Visitor>
  void forEach(Visitor visit) const {
    for (std::string_view rest = wireText(); !rest.empty();) visit(takeEntry(rest));
  }
  // Adds a header whose name is known to be a token, and whose value is known to be trimmed and free of controls.
  void append(Entry entry);
  internal::http::NameSummary summary() const { return {names_}; }
  void assign(const internal::CheckedHeaderLines& lines) {
    lines_.assign(lines.input, lines.text);
    names_ = lines.names;
  }

 private:
  using NameBits = internal::http::NameBits;

  class Decimal {
   public:
    explicit Decimal(int64_t value) : end_(std::to_chars(digits_, std::end(digits_), value).ptr) {}
    std::string_view view() const { return {digits_, end_}; }

   private:
    char digits_[20];
    const char* end_;
  };

  bool has(std::string_view name, NameBits bit) const {
    return (names_ & bit) != 0 && (internal::http::isOwnBit(bit) || find(name).has_value());
  }
  std::optional<std::string_view> find(std::string_view name) const;
  // The lines that are worth searching for that name: all or none.
  std::string_view linesFor(std::string_view name) const;
  // Removes the first of some lines.
  static Entry takeEntry(std::string_view& lines);

  [[noreturn]] static void refuseValue(std::string_view name);
  [[gnu::always_inline]] HttpHeaders& addValue(std::string_view name, NameBits bit, std::string_view value) {
    if (!internal::http::isFieldText(value)) refuseValue(name);
    return addChecked(name, bit, internal::http::trim(value));
  }
  [[gnu::always_inline]] HttpHeaders& addChecked(std::string_view name, NameBits bit, std::string_view value) {
    if (rules_) [[unlikely]]
      return addByRules({name, value});
    return append(name, bit, value);
  }
  [[gnu::cold]] HttpHeaders& addByRules(Entry entry);
  // Keeps its own rules.
  HttpHeaders& takeLines(HttpHeaders&& other) noexcept {
    lines_ = std::move(other.lines_);
    names_ = std::exchange(other.names_, 0);
    return *this;
  }
  [[gnu::always_inline]] HttpHeaders& append(std::string_view name, NameBits bit, std::string_view value) {
    const NameBits bits = internal::http::bitsOfField(bit, value);
    lines_.append(name, value);
    names_ |= bits;
    return *this;
  }

  internal::HttpHeaderLines lines_;
  NameBits names_ = 0;
  Ref<const internal::HttpHeaderRules> rules_;
};

using DefaultHttpHeaders = HttpHeaders;

class HttpHeaders::Iterator {
 public:
  using value_type = Entry;
  using difference_type = ptrdiff_t;

  explicit Iterator(const HttpHeaders& headers) : snapshot_(headers), rest_(headers.wireText()) {}

  Entry operator*() const {
    std::string_view rest = rest_;
    return takeEntry(rest);
  }
  Iterator& operator++() {
    takeEntry(rest_);
    return *this;
  }
  void operator++(int) { ++*this; }
  bool operator==(std::default_sentinel_t) const { return rest_.empty(); }

 private:
  HttpHeaders snapshot_;
  std::string_view rest_;
};

inline HttpHeaders::Iterator HttpHeaders::begin() const { return Iterator(*this); }

}  // namespace netty
