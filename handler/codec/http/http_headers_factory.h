// HttpHeadersFactory makes the headers of a message, and DefaultHttpHeadersFactory gives them rules of your own. Pass
// one to a message's constructor, or to a decoder in its HttpDecoderConfig.
//
//   const auto factory = DefaultHttpHeadersFactory::headersFactory()->withNameValidator([](std::string_view name) {
//     if (name.find('_') != name.npos) throw IllegalArgumentException("a header's name has an underscore");
//   });
//   make<HttpServerCodec>(HttpDecoderConfig{.headersFactory = factory});
//
// Rules come on top of HttpHeaders' own checks, which nothing turns off. A factory never changes, and any number of
// threads may use it, so its validators must be thread-safe.
#pragma once

#include <functional>
#include <string_view>

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class HttpHeadersFactory : public ReferenceCounted {
 public:
  virtual HttpHeaders newHeaders() const = 0;
  // For headers that will probably stay empty.
  virtual HttpHeaders newEmptyHeaders() const { return newHeaders(); }
};

class DefaultHttpHeadersFactory final : public HttpHeadersFactory {
 public:
  // It throws to refuse a name or a value.
  using Validator = std::function<void(std::string_view)>;

  // With no further rule.
  static Ref<DefaultHttpHeadersFactory> headersFactory();
  // Refuses Content-Length, Transfer-Encoding and Trailer.
  static Ref<DefaultHttpHeadersFactory> trailersFactory();

  HttpHeaders newHeaders() const override;

  // Each of these gives another factory. A validator replaces the one before it.
  Ref<DefaultHttpHeadersFactory> withNameValidator(Validator validator) const;
  Ref<DefaultHttpHeadersFactory> withValueValidator(Validator validator) const;
  // With either argument these go back to HttpHeaders' own checks.
  Ref<DefaultHttpHeadersFactory> withNameValidation(bool) const { return withNameValidator(nullptr); }
  Ref<DefaultHttpHeadersFactory> withValueValidation(bool) const { return withValueValidator(nullptr); }
  Ref<DefaultHttpHeadersFactory> withValidation(bool) const {
    return withNameValidator(nullptr)->withValueValidator(nullptr);
  }
  // Joins the values of each name but Set-Cookie into one line, with commas. getAll() splits such a line again.
  Ref<DefaultHttpHeadersFactory> withCombiningHeaders(bool combiningHeaders) const;

  // These are empty unless a validator has been set.
  const Validator& getNameValidator() const { return nameValidator_; }
  const Validator& getValueValidator() const { return valueValidator_; }
  bool isCombiningHeaders() const { return combines_; }

 private:
  Validator nameValidator_;
  Validator valueValidator_;
  bool combines_ = false;
};

}  // namespace netty
