// PemSource, the contents of a file for TLS, in PEM or binary, and the name that errors call it by. It converts from a
// path.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {

class PemSource {
 public:
  // These read the file at once. They throw IllegalArgumentException if they cannot, or if it is over 16 MiB.
  PemSource(const std::string& path);
  PemSource(const char* path) : PemSource(std::string(path)) {}

  static PemSource ofText(std::string text, std::string name = "the PEM text") {
    return {std::move(text), std::move(name)};
  }

  const std::string& text() const { return text_; }
  const std::string& name() const { return name_; }

 private:
  PemSource(std::string text, std::string name) : text_(std::move(text)), name_(std::move(name)) {}

  std::string text_;
  std::string name_;
};

}  // namespace netty
