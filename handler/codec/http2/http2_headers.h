// Http2Headers: names and values in the order added, but with the pseudo-headers first. It is a value.
//
//   Http2Headers().method("GET").scheme("https").authority("example.com").path("/").add("accept", "*/*")
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/internal/pooled_containers.h"

namespace netty {
namespace internal {

// A field that is known to be fit for HTTP/2, with its name in lower case.
struct CheckedHttp2Field {
  std::string_view name;
  std::string_view value;
  // A text that lasts as long as the program is not copied.
  bool nameLasts = false;
  bool valueLasts = false;
};

}  // namespace internal

class Http2Headers {
 public:
  struct Entry {
    AsciiString name;
    AsciiString value;
  };

  // Names match in any case.
  std::optional<AsciiString> get(std::string_view name) const;
  std::vector<AsciiString> getAll(std::string_view name) const;
  // Nothing if there is none, or it is not a number that fits.
  std::optional<int32_t> getInt(std::string_view name) const;
  std::optional<int64_t> getLong(std::string_view name) const;
  bool contains(std::string_view name) const;
  bool contains(std::string_view name, std::string_view value, bool ignoreCase = false) const;
  bool isEmpty() const { return entries_.empty(); }
  int32_t size() const { return static_cast<int32_t>(entries_.size()); }
  // Valid until the next change.
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  // Names are put in lower case, and blanks around a value are dropped. These throw IllegalArgumentException, and
  // change nothing, for a name that is no token or that belongs to HTTP/1 connections, and for a control character in a
  // value.
  Http2Headers& add(std::string_view name, std::string_view value);
  Http2Headers& set(std::string_view name, std::string_view value);
  Http2Headers& addInt(std::string_view name, int64_t value) { return add(name, std::to_string(value)); }
  Http2Headers& setInt(std::string_view name, int64_t value) { return set(name, std::to_string(value)); }
  Http2Headers& addLong(std::string_view name, int64_t value) { return addInt(name, value); }
  Http2Headers& setLong(std::string_view name, int64_t value) { return setInt(name, value); }
  Http2Headers& remove(std::string_view name);
  Http2Headers& clear() { return *this = Http2Headers(); }

  std::optional<AsciiString> method() const { return get(":method"); }
  std::optional<AsciiString> scheme() const { return get(":scheme"); }
  std::optional<AsciiString> authority() const { return get(":authority"); }
  std::optional<AsciiString> path() const { return get(":path"); }
  std::optional<AsciiString> status() const { return get(":status"); }
  // Of an extended CONNECT, as in "websocket".
  std::optional<AsciiString> protocol() const { return get(":protocol"); }
  Http2Headers& protocol(std::string_view value) { return set(":protocol", value); }
  Http2Headers& method(std::string_view value) { return set(":method", value); }
  Http2Headers& scheme(std::string_view value) { return set(":scheme", value); }
  Http2Headers& authority(std::string_view value) { return set(":authority", value); }
  Http2Headers& path(std::string_view value) { return set(":path", value); }
  Http2Headers& status(std::string_view value) { return set(":status", value); }

  // As in "[:status: 200, age: 1]".
  std::string toString() const;

  // Whether RFC 9113, section 8.2.2, forbids the field.
  static bool isConnectionSpecific(std::string_view name, std::string_view value);

  // For the library's codecs, which know that the field belongs at the end.
  void append(const internal::CheckedHttp2Field& field);

 private:
  static Entry checkedEntry(std::string_view name, std::string_view value);
  void insert(Entry entry);

  internal::PooledVector<Entry> entries_;
};

using DefaultHttp2Headers = Http2Headers;

}  // namespace netty
