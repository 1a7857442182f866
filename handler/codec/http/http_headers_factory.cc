#include "netty_cpp/handler/codec/http/http_headers_factory.h"

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"

namespace netty {
namespace {

class FactoryRules final : public internal::HttpHeaderRules {
 public:
  explicit FactoryRules(const DefaultHttpHeadersFactory& factory) : factory_(factory) {}

  bool combines(std::string_view name) const override {
    return factory_->isCombiningHeaders() && !AsciiString::contentEqualsIgnoreCase(name, HttpHeaderNames::kSetCookie);
  }

  void add(HttpHeaders& headers, const HttpHeaders& more) const override {
    for (const auto [name, value] : more) {
      if (factory_->getNameValidator()) factory_->getNameValidator()(name);
      if (factory_->getValueValidator()) factory_->getValueValidator()(value);
    }
    for (const HttpHeaders::Entry entry : more) headers.append(entry);
    if (factory_->isCombiningHeaders()) combine(headers);
  }

 private:
  void combine(HttpHeaders& headers) const {
    std::vector<std::pair<std::string, std::string>> lines;
    absl::flat_hash_map<std::string, size_t> lineOf;
    for (const auto [name, value] : headers) {
      const auto [found, isNew] = lineOf.try_emplace(absl::AsciiStrToLower(std::string(name)), lines.size());
      if (isNew || !combines(name)) {
        lines.emplace_back(name, value);
      } else {
        lines[found->second].second.append(",").append(value);
      }
    }
    headers.clear();
    for (const auto& [name, value] : lines) headers.append({name, value});
  }

  const Ref<const DefaultHttpHeadersFactory> factory_;
};

void checkTrailerName(std::string_view name) {
  for (const std::string_view framing :
       {HttpHeaderNames::kContentLength, HttpHeaderNames::kTransferEncoding, HttpHeaderNames::kTrailer}) {
    if (AsciiString::contentEqualsIgnoreCase(name, framing)) {
      throw IllegalArgumentException(std::string(framing) + " cannot be a trailer");
    }
  }
}

}  // namespace

Ref<DefaultHttpHeadersFactory> DefaultHttpHeadersFactory::headersFactory() { return make<DefaultHttpHeadersFactory>(); }

Ref<DefaultHttpHeadersFactory> DefaultHttpHeadersFactory::trailersFactory() {
  return headersFactory()->withNameValidator(checkTrailerName);
}

HttpHeaders DefaultHttpHeadersFactory::newHeaders() const {
  return nameValidator_ || valueValidator_ || combines_ ? HttpHeaders(make<FactoryRules>(*this)) : HttpHeaders();
}

Ref<DefaultHttpHeadersFactory> DefaultHttpHeadersFactory::withNameValidator(Validator validator) const {
  auto other = make<DefaultHttpHeadersFactory>(*this);
  other->nameValidator_ = std::move(validator);
  return other;
}

Ref<DefaultHttpHeadersFactory> DefaultHttpHeadersFactory::withValueValidator(Validator validator) const {
  auto other = make<DefaultHttpHeadersFactory>(*this);
  other->valueValidator_ = std::move(validator);
  return other;
}

Ref<DefaultHttpHeadersFactory> DefaultHttpHeadersFactory::withCombiningHeaders(bool combiningHeaders) const {
  auto other = make<DefaultHttpHeadersFactory>(*this);
  other->combines_ = combiningHeaders;
  return other;
}

}  // namespace netty
