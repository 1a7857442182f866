// The keys and values, and the commands on them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "fmt/format.h"
#include "netty_cpp/handler/codec/redis/redis_messages.h"
#include "netty_cpp/netty.h"

namespace resp {

// The name and then the arguments, so never empty.
using Command = std::vector<std::string>;
using Reply = netty::Ref<netty::RedisMessage>;

// An error may quote the peer, whose text must not end the line, or cut it short for a client in C.
inline Reply errorReply(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\r' || c == '\n' || c == '\0'; }, ' ');
  return netty::make<netty::ErrorRedisMessage>(std::move(text));
}

// Any thread may call it, and each command is atomic. Nothing limits how much it holds.
class Store {
 public:
  Reply execute(Command command) {
    const std::string name = absl::AsciiStrToLower(command[0]);
    const std::span<std::string> args = std::span(command).subspan(1);
    if (name == "ping") return args.size() <= 1 ? ping(args) : wrongCount(name);
    if (name == "get") return args.size() == 1 ? get(args[0]) : wrongCount(name);
    if (name == "set") return args.size() >= 2 ? set(args) : wrongCount(name);
    if (name == "del") return !args.empty() ? del(args) : wrongCount(name);
    if (name == "incr") return args.size() == 1 ? incr(args[0]) : wrongCount(name);
    return unknown(command[0], args);
  }

 private:
  static Reply status(std::string text) { return netty::make<netty::SimpleStringRedisMessage>(std::move(text)); }
  static Reply integer(int64_t number) { return netty::make<netty::IntegerRedisMessage>(number); }
  static Reply bulk(const std::string& bytes) {
    return netty::make<netty::FullBulkStringRedisMessage>(netty::Unpooled::copiedBuffer(bytes));
  }

  // As strict as Redis: no blanks, plus sign or leading zeros.
  static std::optional<int64_t> parseInteger(const std::string& text) {
    int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return std::to_string(number) == text ? std::optional(number) : std::nullopt;
  }

  static Reply ping(std::span<std::string> args) { return args.empty() ? status("PONG") : bulk(args[0]); }

  Reply get(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? Reply(netty::FullBulkStringRedisMessage::nullInstance()) : bulk(found->second);
  }

  Reply set(std::span<std::string> args) {
    if (args.size() > 2) return errorReply("ERR syntax error");  // There are no options, such as EX.
    const std::lock_guard lock(mutex_);
    values_.insert_or_assign(std::move(args[0]), std::move(args[1]));
    return status("OK");
  }

  Reply del(std::span<std::string> keys) {
    const std::lock_guard lock(mutex_);
    size_t removed = 0;
    for (const std::string& key : keys) removed += values_.erase(key);
    return integer(static_cast<int64_t>(removed));
  }

  Reply incr(const std::string& key) {
    const std::lock_guard lock(mutex_);
    std::string& value = values_.try_emplace(key, "0").first->second;
    const auto number = parseInteger(value);
    if (!number) return errorReply("ERR value is not an integer or out of range");
    if (*number == std::numeric_limits<int64_t>::max()) return errorReply("ERR increment or decrement would overflow");
    value = std::to_string(*number + 1);
    return integer(*number + 1);
  }

  static Reply wrongCount(const std::string& name) {
    return errorReply(fmt::format("ERR wrong number of arguments for '{}' command", name));
  }

  static Reply unknown(const std::string& name, std::span<std::string> args) {
    constexpr size_t kMaxQuoted = 128;
    std::string quoted;
    for (const std::string& arg : args) {
      if (quoted.size() < kMaxQuoted) quoted += "'" + arg.substr(0, kMaxQuoted - quoted.size()) + "' ";
    }
    return errorReply(
        fmt::format("ERR unknown command '{}', with args beginning with: {}", name.substr(0, kMaxQuoted), quoted));
  }

  std::mutex mutex_;
  std::unordered_map<std::string, std::string> values_;
};

}  // namespace resp
