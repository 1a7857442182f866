#include "netty_cpp/handler/ssl/pem_source.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "netty_cpp/util/exceptions.h"

namespace netty {

PemSource::PemSource(const std::string& path) : name_(path) {
  constexpr size_t kMaxBytes = size_t{16} << 20;
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 4096> block; file && text_.size() <= kMaxBytes;) {
    file.read(block.data(), block.size());
    text_.append(block.data(), file.gcount());
  }
  if (text_.size() > kMaxBytes) throw IllegalArgumentException(path + " is over 16 MiB, too large for a PEM file");
  if (!file.eof())
    throw IllegalArgumentException("cannot read " + path + ": " + std::generic_category().message(errno));
}

}  // namespace netty
