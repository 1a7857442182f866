#include "netty_cpp/util/internal/cpu_quota.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace netty::internal {
namespace {

enum class Version : uint8_t { kOne, kTwo };

bool listsCpu(const std::string& controllers) { return ("," + controllers + ",").find(",cpu,") != std::string::npos; }

// Each line is "number:controllers:path", and that of version 2 has no controllers. The top group is "".
std::optional<std::string> ownGroup(const std::string& root, Version version) {
  std::ifstream file(root + "/proc/self/cgroup");
  std::string number, controllers, path;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, path)) {
    if (version == Version::kOne ? listsCpu(controllers) : controllers.empty()) return path == "/" ? "" : path;
  }
  return std::nullopt;
}

// The kernel writes a space, a tab, a newline or a backslash in a path as a backslash and three octal digits.
std::string unescape(std::string path) {
  for (size_t at = 0; (at = path.find('\\', at)) != std::string::npos && at + 3 < path.size(); ++at) {
    const int code = (path[at + 1] - '0') * 64 + (path[at + 2] - '0') * 8 + (path[at + 3] - '0');
    path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

// A group without a quota has "max" in version 2, and -1 in version 1.
std::optional<int64_t> quotaIn(const std::string& directory, Version version) {
  int64_t quota = 0;
  int64_t period = 0;
  if (version == Version::kTwo) {
    std::ifstream(directory + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(directory + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(directory + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

}  // namespace

std::optional<int64_t> cpuQuota(const std::string& root) {
  std::optional<int64_t> tightest;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // See proc_pid_mountinfo(5). `top` is the group that appears at the mount point.
    const size_t separator = line.find(" - cgroup");
    if (separator == std::string::npos) continue;
    std::string skipped, top, mountPoint, type, options;
    std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mountPoint;
    std::istringstream(line.substr(separator)) >> skipped >> type >> skipped >> options;
    const Version version = type == "cgroup2" ? Version::kTwo : Version::kOne;
    if (version == Version::kOne && !listsCpu(options)) continue;
    const std::optional<std::string> group = ownGroup(root, version);
    top = top == "/" ? "" : unescape(top);
    if (!group || !(*group + "/").starts_with(top + "/")) continue;

    const std::string base = root + unescape(mountPoint);
    for (std::string below = group->substr(top.size());; below.erase(below.rfind('/'))) {
      if (const std::optional<int64_t> quota = quotaIn(base + below, version)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (below.empty()) break;
    }
  }
  return tightest;
}

}  // namespace netty::internal
