#include "netty_cpp/transport/resolver/hosts_file_entries_resolver.h"

#include <sstream>
#include <unordered_set>

#include "absl/strings/ascii.h"
#include "netty_cpp/transport/resolver/internal/config_lines.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

std::string hostsKeyOf(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  return absl::AsciiStrToLower({name.data(), name.size()});
}

}  // namespace

HostsFileEntriesResolver& HostsFileEntriesResolver::defaultResolver() {
  static HostsFileEntriesResolver* const resolver = [] {
    try {
      return make<DefaultHostsFileEntriesResolver>().detach();
    } catch (const IOException&) {
      std::istringstream nothing;
      return make<DefaultHostsFileEntriesResolver>(nothing).detach();
    }
  }();
  return *resolver;
}

std::optional<InetAddress> HostsFileEntriesResolver::address(std::string_view inetHost,
                                                             ResolvedAddressTypes types) const {
  const std::vector<InetAddress> all = addresses(inetHost, types);
  return all.empty() ? std::nullopt : std::optional(all.front());
}

DefaultHostsFileEntriesResolver::DefaultHostsFileEntriesResolver(const std::string& path) {
  add(internal::readConfigLines(path));
}

DefaultHostsFileEntriesResolver::DefaultHostsFileEntriesResolver(std::istream& text) {
  add(internal::readConfigLines(text));
}

void DefaultHostsFileEntriesResolver::add(const std::vector<std::vector<std::string>>& lines) {
  std::unordered_set<std::string> seen;
  for (const std::vector<std::string>& words : lines) {
    const std::optional<InetAddress> ip = InetAddress::parseLiteral(words.front());
    for (size_t i = 1; ip && i < words.size(); ++i) {
      const std::string name = hostsKeyOf(words[i]);
      if (seen.insert(name + " " + ip->toString()).second) entries_[name].push_back(*ip);
    }
  }
}

std::vector<InetAddress> DefaultHostsFileEntriesResolver::addresses(std::string_view inetHost,
                                                                    ResolvedAddressTypes types) const {
  const auto found = entries_.find(hostsKeyOf(inetHost));
  if (found == entries_.end()) return {};
  return internal::arrangeAddresses(found->second, types);
}

}  // namespace netty
