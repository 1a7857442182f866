// STOMP's frames and their headers.
#include "netty_cpp/handler/codec/stomp/stomp_frames.h"

#include <algorithm>
#include <charconv>
#include <iterator>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

constexpr std::string_view kCommands[] = {"STOMP",   "CONNECT", "CONNECTED", "SEND",   "SUBSCRIBE", "UNSUBSCRIBE",
                                          "ACK",     "NACK",    "BEGIN",     "ABORT",  "COMMIT",    "DISCONNECT",
                                          "MESSAGE", "RECEIPT", "ERROR",     "UNKNOWN"};

template <class Number>
std::optional<Number> numberIn(const std::string* text) {
  if (text == nullptr) return std::nullopt;
  Number number = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), number);
  return error == std::errc() && end == text->data() + text->size() ? std::optional(number) : std::nullopt;
}

}  // namespace

const std::string* StompHeaders::find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.name == name) return &entry.value;
  }
  return nullptr;
}

std::optional<std::string> StompHeaders::get(std::string_view name) const {
  const std::string* value = find(name);
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

std::optional<std::string> StompHeaders::getAndRemove(std::string_view name) {
  std::optional<std::string> value = get(name);
  remove(name);
  return value;
}

std::vector<std::string> StompHeaders::getAll(std::string_view name) const {
  std::vector<std::string> values;
  for (const Entry& entry : entries_) {
    if (entry.name == name) values.push_back(entry.value);
  }
  return values;
}

std::optional<int64_t> StompHeaders::getLong(std::string_view name) const { return numberIn<int64_t>(find(name)); }

std::optional<int32_t> StompHeaders::getInt(std::string_view name) const { return numberIn<int32_t>(find(name)); }

bool StompHeaders::contains(std::string_view name, std::string_view value, bool ignoreCase) const {
  return std::any_of(begin(), end(), [&](const Entry& entry) {
    return entry.name == name &&
           (ignoreCase ? absl::EqualsIgnoreCase(entry.value, {value.data(), value.size()}) : entry.value == value);
  });
}

std::vector<std::string> StompHeaders::names() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (find(entry.name) == &entry.value) names.push_back(entry.name);
  }
  return names;
}

StompHeaders& StompHeaders::add(std::string_view name, std::string_view value) {
  entries_.push_back({std::string(name), std::string(value)});
  return *this;
}

StompHeaders& StompHeaders::add(StompHeaders headers) {
  std::move(headers.entries_.begin(), headers.entries_.end(), std::back_inserter(entries_));
  return *this;
}

StompHeaders& StompHeaders::set(std::string_view name, std::string_view value) {
  Entry entry{std::string(name), std::string(value)};  // The arguments may be views of what is about to be removed.
  remove(entry.name);
  entries_.push_back(std::move(entry));
  return *this;
}

StompHeaders& StompHeaders::setAll(StompHeaders headers) {
  for (const Entry& entry : headers) remove(entry.name);
  return add(std::move(headers));
}

bool StompHeaders::remove(std::string_view name) {
  // The name is copied, since it may be a view of an entry that moves.
  return std::erase_if(entries_, [unwanted = std::string(name)](const Entry& each) { return each.name == unwanted; }) >
         0;
}

std::string StompHeaders::toString() const {
  std::string text;
  for (const Entry& entry : entries_) {
    text +=
        fmt::format("{}{}: {}", text.empty() ? "" : ", ", entry.name, entry.name == kPasscode ? "****" : entry.value);
  }
  return fmt::format("[{}]", absl::Utf8SafeCEscape(text));
}

std::string_view nameOf(StompCommand command) {
  return kCommands[static_cast<size_t>(std::min(command, StompCommand::kUnknown))];
}

StompCommand stompCommandOf(std::string_view name) {
  return static_cast<StompCommand>(std::find(kCommands, std::end(kCommands) - 1, name) - kCommands);
}

std::string StompHeadersSubframe::toString() const {
  return fmt::format("{}{{command={}, headers={}{}}}", internal::simpleTypeName(typeid(*this)), nameOf(command_),
                     headers_, decoderResult().isFailure() ? ", " + decoderResult().toString() : "");
}

Ref<ByteBufHolder> StompContentSubframe::withSameResult(Ref<StompContentSubframe> other) const {
  other->setDecoderResult(decoderResult());
  return other;
}

Ref<ByteBufHolder> DefaultStompContentSubframe::replace(ByteBuf content) const {
  return withSameResult(make<DefaultStompContentSubframe>(std::move(content)));
}

Ref<LastStompContentSubframe> LastStompContentSubframe::emptyLastContent() {
  return make<DefaultLastStompContentSubframe>(Unpooled::emptyBuffer());
}

Ref<ByteBufHolder> DefaultLastStompContentSubframe::replace(ByteBuf content) const {
  return withSameResult(make<DefaultLastStompContentSubframe>(std::move(content)));
}

std::string StompFrame::toString() const {
  return fmt::format("{} and {} bytes", StompHeadersSubframe::toString(),
                     content().isValid() ? content().readableBytes() : 0);
}

Ref<ByteBufHolder> DefaultStompFrame::replace(ByteBuf content) const {
  return withSameResult(make<DefaultStompFrame>(command(), std::move(content), headers()));
}

}  // namespace netty
