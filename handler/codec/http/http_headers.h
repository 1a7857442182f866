// HttpHeaders: names and values, in the order added. Names keep their case, and match in any case.
//
//   response->headers().set(HttpHeaderNames::kContentType, "text/plain").setInt(HttpHeaderNames::kContentLength, 5);
//   if (std::optional<AsciiString> host = request.headers().get(HttpHeaderNames::kHost)) route(*host);
//
// It is a value. It holds the header lines as they are on the wire, and shares them with its copies, and with the
// buffer that they were decoded from, until it is changed. Threads are as for a std::string.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/ascii_string.h"

namespace netty {
namespace internal {

class HttpFieldsParser;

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
  HttpHeaders(const HttpHeaders& other)
      : lines_(other.lines_.isValid() ? other.lines_.retain() : ByteBuf()), names_(other.names_) {}
  HttpHeaders(HttpHeaders&&) noexcept = default;
  HttpHeaders& operator=(const HttpHeaders& other) { return *this = HttpHeaders(other); }
  HttpHeaders& operator=(HttpHeaders&&) noexcept = default;

  // The first value of that name.
  std::optional<AsciiString> get(std::string_view name) const;
  AsciiString get(std::string_view name, std::string_view defaultValue) const;
  // Nothing if there is none, or it is not a number that fits.
  std::optional<int32_t> getInt(std::string_view name) const;
  int32_t getInt(std::string_view name, int32_t defaultValue) const { return getInt(name).value_or(defaultValue); }
  std::vector<AsciiString> getAll(std::string_view name) const;
  // Each name once, as it was first spelled.
  std::vector<std::string> names() const;

  bool contains(std::string_view name) const { return mayContain(name) && doesContain(name); }
  bool contains(std::string_view name, std::string_view value, bool ignoreCase) const;
  // The same for values that are comma-separated lists: whether one of them has this element.
  bool containsValue(std::string_view name, std::string_view value, bool ignoreCase) const {
    return mayContain(name) && hasElement(name, value, ignoreCase);
  }
  bool isEmpty() const { return wireText().empty(); }
  int32_t size() const;

  // Blanks around a value are dropped. A name that is not a token, or a value with CR, LF or another control character
  // but tab, throws IllegalArgumentException and changes nothing. set() replaces every value of that name.
  HttpHeaders& add(std::string_view name, std::string_view value);
  HttpHeaders& set(std::string_view name, std::string_view value);
  HttpHeaders& addInt(std::string_view name, int64_t value);
  HttpHeaders& setInt(std::string_view name, int64_t value);
  HttpHeaders& add(const HttpHeaders& headers);
  HttpHeaders& set(const HttpHeaders& headers) { return *this = headers; }
  // Replaces only the names that `headers` has.
  HttpHeaders& setAll(const HttpHeaders& headers);
  HttpHeaders& remove(std::string_view name);
  HttpHeaders& clear() { return *this = HttpHeaders(); }
  HttpHeaders copy() const { return *this; }

  // A loop sees the headers as they were when it began, and may change them.
  Iterator begin() const;
  std::default_sentinel_t end() const { return {}; }

  // Every line with its CRLF. Valid until the next change.
  std::string_view wireText() const { return lines_.isValid() ? lines_.readableView() : std::string_view(); }
  // One "name: value" to a line.
  std::string toString() const;

 private:
  friend class internal::HttpFieldsParser;

  // The names that nearly every message is asked about have a bit of their own. All names share the lower bits.
  enum Known : uint64_t {
    kUnknown = 0,
    kContentLength = uint64_t{1} << 60,
    kContentType = uint64_t{1} << 61,
    kHost = uint64_t{1} << 62,
    kTransferEncoding = uint64_t{1} << 63,
  };
  static Known recognize(std::string_view name);
  static constexpr uint64_t bitOf(std::string_view name) {
    return name.empty() ? 0 : uint64_t{1} << ((name.size() * 5 + (name.front() | 0x20)) % 60);
  }
  bool mayContain(std::string_view name) const { return (names_ & bitOf(name)) != 0; }
  bool doesContain(std::string_view name) const;
  bool hasElement(std::string_view name, std::string_view value, bool ignoreCase) const;
  std::optional<std::string_view> find(std::string_view name) const;
  // Removes the first of some lines.
  static Entry takeEntry(std::string_view& lines);
  static Known checkName(std::string_view name);
  void append(std::string_view name, std::string_view value, Known known);

  ByteBuf lines_;       // Released while there are none.
  uint64_t names_ = 0;  // The bits of each name, so that most questions read no text.
};

class HttpHeaders::Iterator {
 public:
  using value_type = Entry;
  using difference_type = ptrdiff_t;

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
  friend class HttpHeaders;
  explicit Iterator(const HttpHeaders& headers) : snapshot_(headers), rest_(headers.wireText()) {}

  HttpHeaders snapshot_;
  std::string_view rest_;
};

inline HttpHeaders::Iterator HttpHeaders::begin() const { return Iterator(*this); }

}  // namespace netty
