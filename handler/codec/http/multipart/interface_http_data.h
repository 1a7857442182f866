// InterfaceHttpData: one entry of a form, which is an HttpAttribute or a FileUpload.
//
//   if (auto* upload = data.as<FileUpload>()) ...
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/util/ref.h"

namespace netty {

class InterfaceHttpData : public virtual ReferenceCounted {
 public:
  enum class HttpDataType : uint8_t { kAttribute, kFileUpload };

  // The name of the form's input.
  virtual const std::string& getName() const = 0;
  virtual HttpDataType getHttpDataType() const = 0;
};

}  // namespace netty
