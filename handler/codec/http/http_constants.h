// The characters that HTTP's syntax is made of.
#pragma once

#include "netty_cpp/util/charset_util.h"

namespace netty {

struct HttpConstants {
  static constexpr char kSp = ' ';
  static constexpr char kSpChar = kSp;
  static constexpr char kHt = '\t';
  static constexpr char kCr = '\r';
  static constexpr char kLf = '\n';
  static constexpr char kEquals = '=';
  static constexpr char kColon = ':';
  static constexpr char kSemicolon = ';';
  static constexpr char kComma = ',';
  static constexpr char kDoubleQuote = '"';
  static constexpr Charset kDefaultCharset = Charset::kUtf8;
};

}  // namespace netty
