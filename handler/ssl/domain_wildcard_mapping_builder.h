// DomainWildcardMappingBuilder makes a function from host names to values, as an SniHandler takes.
//
//   auto mapping = DomainWildcardMappingBuilder(fallback).add("example.com", a).add("*.example.com", b).build();
//
// "*." stands for exactly one label. Letter case and a final dot do not matter. The function is thread-safe.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {
namespace internal {

std::string canonicalHostName(std::string_view name);
// The same, but throws IllegalArgumentException unless it is a name, or "*." and a name.
std::string canonicalHostPattern(std::string_view pattern);

}  // namespace internal

template <class V>
class DomainWildcardMappingBuilder {
 public:
  explicit DomainWildcardMappingBuilder(V defaultValue) : default_(std::move(defaultValue)) {}

  DomainWildcardMappingBuilder& add(std::string_view hostname, V value) {
    values_.insert_or_assign(internal::canonicalHostPattern(hostname), std::move(value));
    return *this;
  }

  std::function<V(const std::string&)> build() const {
    return [self = std::make_shared<const DomainWildcardMappingBuilder>(*this)](const std::string& hostname) {
      return self->map(internal::canonicalHostName(hostname));
    };
  }

 private:
  const V& map(const std::string& name) const {
    auto found = values_.find(name);
    const size_t dot = name.find('.');
    if (found == values_.end() && dot != 0 && dot != std::string::npos) found = values_.find('*' + name.substr(dot));
    return found != values_.end() ? found->second : default_;
  }

  V default_;
  std::map<std::string, V> values_;
};

}  // namespace netty
