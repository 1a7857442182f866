// HostsFileEntriesResolver answers for names that need no name server. It is counted. Several loops call one at once,
// so it must not block.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "netty_cpp/transport/resolver/name_resolver.h"

namespace netty {

class HostsFileEntriesResolver : public ReferenceCounted {
 public:
  // The entries of /etc/hosts, as the first call found them. There are none if that file cannot be read.
  static HostsFileEntriesResolver& defaultResolver();

  // Empty if the name has no address of those types.
  virtual std::vector<InetAddress> addresses(std::string_view inetHost, ResolvedAddressTypes types) const = 0;
  std::optional<InetAddress> address(std::string_view inetHost, ResolvedAddressTypes types) const;
};

// Reads a hosts file once. Names match in any letter case, with or without a final dot. As in the C library, a line
// that does not open with an IP address is skipped.
class DefaultHostsFileEntriesResolver final : public HostsFileEntriesResolver {
 public:
  // Throws IOException if the file cannot be read, or is in UTF-16.
  explicit DefaultHostsFileEntriesResolver(const std::string& path = "/etc/hosts");
  explicit DefaultHostsFileEntriesResolver(std::istream& text);

  std::vector<InetAddress> addresses(std::string_view inetHost, ResolvedAddressTypes types) const override;

 private:
  void add(const std::vector<std::vector<std::string>>& lines);

  std::unordered_map<std::string, std::vector<InetAddress>> entries_;
};

}  // namespace netty
