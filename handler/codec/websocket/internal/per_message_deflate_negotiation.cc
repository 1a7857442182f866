#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_negotiation.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {
namespace {

constexpr int32_t kWidestWindow = 15;
constexpr std::string_view kExtensionName = "permessage-deflate";

// Removes the first extension of a list. A comma in a quoted string does not end it.
std::string_view takeExtension(std::string_view& list) {
  size_t end = 0;
  for (bool quoted = false; end < list.size() && (quoted || list[end] != ','); ++end) {
    if (list[end] == '"') quoted = !quoted;
    if (list[end] == '\\' && quoted) ++end;
  }
  const std::string_view extension = list.substr(0, end);
  list.remove_prefix(std::min(list.size(), end + 1));
  return http::trim(extension);
}

// A token, or what a quoted string stands for (RFC 6455, section 9.1).
std::string parameterValue(std::string_view text) {
  const std::string_view bare = http::unquote(text);
  if (bare.size() == text.size()) return std::string(text);
  std::string value;
  for (size_t i = 0; i < bare.size(); ++i) value += bare[i] == '\\' && i + 1 < bare.size() ? bare[++i] : bare[i];
  return value;
}

// The two parameters that limit what one side sends.
struct SideParameters {
  static constexpr int32_t kAbsent = 0, kNoValue = -1;

  // False if the parameter is unknown, repeated or malformed. Its name comes without the side.
  bool add(std::string_view name, const std::optional<std::string>& value) {
    if (name == "no_context_takeover") return !value && !std::exchange(noContextTakeover, true);
    if (name != "max_window_bits" || windowBits != kAbsent) return false;
    if (!value) windowBits = kNoValue;
    for (int32_t bits = 8; bits <= kWidestWindow; ++bits) {
      if (value == std::to_string(bits)) windowBits = bits;
    }
    return windowBits != kAbsent;
  }

  std::string toString(const std::string& side) const {
    std::string text = noContextTakeover ? "; " + side + "_no_context_takeover" : "";
    if (windowBits != kAbsent) text += "; " + side + "_max_window_bits";
    if (windowBits > 0) text += "=" + std::to_string(windowBits);
    return text;
  }

  int32_t window() const { return windowBits > 0 ? windowBits : kWidestWindow; }

  bool noContextTakeover = false;
  int32_t windowBits = kAbsent;
};

struct DeflateParameters {
  static std::optional<DeflateParameters> parse(std::string_view extension) {
    constexpr size_t kSideLength = std::string_view("server_").size();
    if (extension.ends_with(';') || http::takeElement(extension, ';') != kExtensionName) return std::nullopt;
    DeflateParameters parsed;
    while (!extension.empty()) {
      std::string_view parameter = http::takeElement(extension, ';');
      const bool hasValue = parameter.find('=') != parameter.npos;
      const std::string_view name = http::takeElement(parameter, '=');
      SideParameters* side = name.starts_with("server_")   ? &parsed.server
                             : name.starts_with("client_") ? &parsed.client
                                                           : nullptr;
      const auto value = hasValue ? std::optional(parameterValue(http::trim(parameter))) : std::nullopt;
      if (side == nullptr || !side->add(name.substr(kSideLength), value)) return std::nullopt;
    }
    if (parsed.server.windowBits == SideParameters::kNoValue) return std::nullopt;
    return parsed;
  }

  std::string toString() const {
    return std::string(kExtensionName) + server.toString("server") + client.toString("client");
  }

  SideParameters server;
  SideParameters client;
};

}  // namespace

WebSocketCompressionConfig checked(const WebSocketCompressionConfig& config) {
  // Making these checks the ranges.
  static_cast<void>(StandardCompressionOptions::deflate(config.compressionLevel, config.maxWindowBits));
  static_cast<void>(StandardCompressionOptions::deflate(config.compressionLevel, config.peerMaxWindowBits));
  checkAtLeast(1, config.maxInflatedSize, "maxInflatedSize");
  return config;
}

std::optional<DeflateAcceptance> acceptDeflateOffer(std::string_view offers, const WebSocketCompressionConfig& config) {
  while (!offers.empty()) {
    const std::optional<DeflateParameters> offer = DeflateParameters::parse(takeExtension(offers));
    if (!offer) continue;
    const DeflateTerms terms = {std::min(offer->server.window(), config.maxWindowBits),
                                offer->server.noContextTakeover || config.noContextTakeover,
                                config.peerNoContextTakeover};
    DeflateParameters response = {{terms.noContextTakeover}, {terms.peerNoContextTakeover}};
    if (offer->server.windowBits != SideParameters::kAbsent) response.server.windowBits = terms.windowBits;
    if (offer->client.windowBits != SideParameters::kAbsent && config.peerMaxWindowBits < kWidestWindow) {
      response.client.windowBits = std::min(offer->client.window(), config.peerMaxWindowBits);
    }
    return DeflateAcceptance{terms, response.toString()};
  }
  return std::nullopt;
}

std::string deflateOffer(const WebSocketCompressionConfig& config) {
  DeflateParameters offer = {{config.peerNoContextTakeover}, {config.noContextTakeover, SideParameters::kNoValue}};
  if (config.peerMaxWindowBits < kWidestWindow) offer.server.windowBits = config.peerMaxWindowBits;
  return offer.toString();
}

std::optional<DeflateTerms> checkDeflateResponse(std::string_view response, const WebSocketCompressionConfig& config) {
  // A list may have empty elements, but only one extension was offered.
  std::string_view extension;
  while (!response.empty()) {
    const std::string_view next = takeExtension(response);
    if (!next.empty() && !std::exchange(extension, next).empty()) return std::nullopt;
  }
  const std::optional<DeflateParameters> answer = DeflateParameters::parse(extension);
  if (!answer || answer->client.windowBits == SideParameters::kNoValue ||
      answer->server.window() > config.peerMaxWindowBits ||
      (config.peerNoContextTakeover && !answer->server.noContextTakeover)) {
    return std::nullopt;
  }
  return DeflateTerms{std::min(answer->client.window(), config.maxWindowBits),
                      answer->client.noContextTakeover || config.noContextTakeover, answer->server.noContextTakeover};
}

}  // namespace netty::internal
