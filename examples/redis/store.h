// The keys and values, and the commands on them.
#pragma once

#include <cstdint>
#include <limits>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

#include "absl/strings/ascii.h"
#include "fmt/format.h"
#include "netty_cpp/examples/redis/resp_codec.h"

namespace resp {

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
  static Reply ping(std::span<std::string> args) {
    return args.empty() ? Reply{Reply::kStatus, "PONG"} : Reply{Reply::kBulk, std::move(args[0])};
  }

  Reply get(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? Reply{Reply::kNull} : Reply{Reply::kBulk, found->second};
  }

  Reply set(std::span<std::string> args) {
    if (args.size() > 2) return {Reply::kError, "ERR syntax error"};  // There are no options, such as EX.
    const std::lock_guard lock(mutex_);
    values_.insert_or_assign(std::move(args[0]), std::move(args[1]));
    return {Reply::kStatus, "OK"};
  }

  Reply del(std::span<std::string> keys) {
    const std::lock_guard lock(mutex_);
    size_t removed = 0;
    for (const std::string& key : keys) removed += values_.erase(key);
    return {Reply::kInteger, std::to_string(removed)};
  }

  Reply incr(const std::string& key) {
    const std::lock_guard lock(mutex_);
    std::string& value = values_.try_emplace(key, "0").first->second;
    const auto number = parseInteger(value);
    if (!number) return {Reply::kError, "ERR value is not an integer or out of range"};
    if (*number == std::numeric_limits<int64_t>::max())
      return {Reply::kError, "ERR increment or decrement would overflow"};
    value = std::to_string(*number + 1);
    return {Reply::kInteger, value};
  }

  static Reply wrongCount(const std::string& name) {
    return {Reply::kError, fmt::format("ERR wrong number of arguments for '{}' command", name)};
  }

  static Reply unknown(const std::string& name, std::span<std::string> args) {
    constexpr size_t kMaxQuoted = 128;
    std::string quoted;
    for (const std::string& arg : args) {
      if (quoted.size() < kMaxQuoted) quoted += "'" + arg.substr(0, kMaxQuoted - quoted.size()) + "' ";
    }
    return {Reply::kError,
            fmt::format("ERR unknown command '{}', with args beginning with: {}", name.substr(0, kMaxQuoted), quoted)};
  }

  std::mutex mutex_;
  std::unordered_map<std::string, std::string> values_;
};

}  // namespace resp
