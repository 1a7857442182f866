#include "netty_cpp/handler/codec/websocket/web_socket_extension_data.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

using namespace internal::http;

namespace {

// A token, or what a quoted string stands for.
std::string parameterValue(std::string_view text) {
  const std::string_view bare = unquote(text);
  if (bare.size() == text.size()) return std::string(text);
  std::string value;
  for (size_t i = 0; i < bare.size(); ++i) value += bare[i] == '\\' && i + 1 < bare.size() ? bare[++i] : bare[i];
  return value;
}

bool areTokens(std::string_view name, const WebSocketExtensionData::Parameters& parameters) {
  return isToken(name) && std::ranges::all_of(parameters, [](const auto& parameter) {
           return isToken(parameter.first) && (!parameter.second || isToken(*parameter.second));
         });
}

}  // namespace

WebSocketExtensionData::WebSocketExtensionData(std::string name, Parameters parameters)
    : name_(std::move(name)), parameters_(std::move(parameters)) {
  if (!areTokens(name_, parameters_)) {
    throw IllegalArgumentException("a name or a value of the extension " + excerpt(toString()) + " is not a token");
  }
}

std::optional<WebSocketExtensionData> WebSocketExtensionData::tryParse(std::string_view element) {
  if (trim(element).ends_with(';')) return std::nullopt;
  const std::string_view name = takeElement(element, ';');
  Parameters parameters;
  while (!element.empty()) {
    std::string_view parameter = takeElement(element, ';');
    const bool hasValue = parameter.find('=') != parameter.npos;
    const std::string_view key = takeElement(parameter, '=');
    parameters.emplace_back(key, hasValue ? std::optional(parameterValue(trim(parameter))) : std::nullopt);
  }
  if (!areTokens(name, parameters)) return std::nullopt;
  return WebSocketExtensionData(std::string(name), std::move(parameters));
}

bool WebSocketExtensionData::hasParameter(std::string_view name) const {
  return std::ranges::any_of(parameters_, [name](const auto& each) { return each.first == name; });
}

std::optional<std::string> WebSocketExtensionData::parameter(std::string_view name) const {
  for (const auto& [key, value] : parameters_) {
    if (key == name) return value;
  }
  return std::nullopt;
}

std::string WebSocketExtensionData::toString() const {
  std::string text = name_;
  for (const auto& [key, value] : parameters_) text += "; " + key + (value ? "=" + *value : "");
  return text;
}

std::vector<WebSocketExtensionData> WebSocketExtensionUtil::extractExtensions(std::string_view extensionHeader) {
  std::vector<WebSocketExtensionData> extensions;
  while (!extensionHeader.empty()) {
    if (auto data = WebSocketExtensionData::tryParse(takeQuotedElement(extensionHeader)))
      extensions.push_back(std::move(*data));
  }
  return extensions;
}

}  // namespace netty
