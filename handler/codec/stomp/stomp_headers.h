// StompHeaders: the headers of a STOMP frame, in order and without their escapes. It is a value. Names are
// case-sensitive, and where one is repeated, the first value counts.
//
//   frame.headers().set(StompHeaders::kDestination, "/queue/a").set(StompHeaders::kReceipt, "1");
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/formatting.h"

namespace netty {

class StompHeaders {
 public:
  static constexpr std::string_view kAcceptVersion = "accept-version";
  static constexpr std::string_view kAck = "ack";
  static constexpr std::string_view kContentLength = "content-length";
  static constexpr std::string_view kContentType = "content-type";
  static constexpr std::string_view kDestination = "destination";
  static constexpr std::string_view kHeartBeat = "heart-beat";
  static constexpr std::string_view kHost = "host";
  static constexpr std::string_view kId = "id";
  static constexpr std::string_view kLogin = "login";
  static constexpr std::string_view kMessage = "message";
  static constexpr std::string_view kMessageId = "message-id";
  static constexpr std::string_view kPasscode = "passcode";
  static constexpr std::string_view kReceipt = "receipt";
  static constexpr std::string_view kReceiptId = "receipt-id";
  static constexpr std::string_view kServer = "server";
  static constexpr std::string_view kSession = "session";
  static constexpr std::string_view kSubscription = "subscription";
  static constexpr std::string_view kTransaction = "transaction";
  static constexpr std::string_view kVersion = "version";

  struct Entry {
    std::string name;
    std::string value;

    bool operator==(const Entry&) const = default;
  };

  std::optional<std::string> get(std::string_view name) const;
  std::string get(std::string_view name, std::string_view defaultValue) const {
    return get(name).value_or(std::string(defaultValue));
  }
  std::optional<std::string> getAsString(std::string_view name) const { return get(name); }
  std::optional<std::string> getAndRemove(std::string_view name);
  std::vector<std::string> getAll(std::string_view name) const;
  std::vector<std::string> getAllAsString(std::string_view name) const { return getAll(name); }
  // These give nothing, or the default, for a value that is missing or is no such number.
  std::optional<int64_t> getLong(std::string_view name) const;
  int64_t getLong(std::string_view name, int64_t defaultValue) const { return getLong(name).value_or(defaultValue); }
  std::optional<int32_t> getInt(std::string_view name) const;
  int32_t getInt(std::string_view name, int32_t defaultValue) const { return getInt(name).value_or(defaultValue); }
  bool contains(std::string_view name) const { return find(name) != nullptr; }
  // `ignoreCase` is about the value.
  bool contains(std::string_view name, std::string_view value, bool ignoreCase = false) const;
  // Each name comes once.
  std::vector<std::string> names() const;
  bool isEmpty() const { return entries_.empty(); }
  int32_t size() const { return static_cast<int32_t>(entries_.size()); }

  StompHeaders& add(std::string_view name, std::string_view value);
  StompHeaders& add(StompHeaders headers);
  StompHeaders& addLong(std::string_view name, int64_t value) { return add(name, std::to_string(value)); }
  StompHeaders& addInt(std::string_view name, int32_t value) { return addLong(name, value); }
  StompHeaders& set(std::string_view name, std::string_view value);
  StompHeaders& set(const StompHeaders& headers) { return *this = headers; }
  // Replaces the values of the names that `headers` has, and keeps the rest.
  StompHeaders& setAll(StompHeaders headers);
  StompHeaders& setLong(std::string_view name, int64_t value) { return set(name, std::to_string(value)); }
  StompHeaders& setInt(std::string_view name, int32_t value) { return setLong(name, value); }
  // True if there was such a header.
  bool remove(std::string_view name);
  StompHeaders& clear() { return *this = StompHeaders(); }
  StompHeaders copy() const { return *this; }

  // Valid until the headers change.
  std::vector<Entry>::const_iterator begin() const { return entries_.begin(); }
  std::vector<Entry>::const_iterator end() const { return entries_.end(); }

  bool operator==(const StompHeaders&) const = default;
  // It leaves out the passcode.
  std::string toString() const;

 private:
  const std::string* find(std::string_view name) const;

  std::vector<Entry> entries_;
};

using DefaultStompHeaders = StompHeaders;

}  // namespace netty
