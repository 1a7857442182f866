// The CPU quota, read from files laid out as Linux does.
#include "netty_cpp/util/internal/cpu_quota.h"

#include <filesystem>
#include <fstream>
#include <string>

#include "gtest/gtest.h"

namespace netty::test {
namespace {

class CpuQuotaTest : public testing::Test {
 protected:
  ~CpuQuotaTest() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text << "\n";
  }
  int64_t quota() const { return internal::cpuQuota(root).value_or(0); }

  const std::string root = testing::TempDir() + "cpu_quota";
};

TEST_F(CpuQuotaTest, InVersionTwoTheTightestAncestorCountsAndIsRoundedUp) {
  EXPECT_EQ(quota(), 0);
  write("/proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  write("/proc/self/cgroup", "0::/pod/app");
  write("/sys/fs/cgroup/pod/app/cpu.max", "max 100000");
  EXPECT_EQ(quota(), 0);
  write("/sys/fs/cgroup/pod/app/cpu.max", "350000 100000");
  EXPECT_EQ(quota(), 4);
  write("/sys/fs/cgroup/pod/cpu.max", "100000 50000");
  EXPECT_EQ(quota(), 2);
  write("/proc/self/cgroup", "0::/");  // A container with a namespace of its own.
  write("/sys/fs/cgroup/cpu.max", "1000 100000");
  EXPECT_EQ(quota(), 1);
  write("/sys/fs/cgroup/cpu.max", "1000 0");
  EXPECT_EQ(quota(), 0);
}

TEST_F(CpuQuotaTest, InVersionOneAContainerSeesItsGroupAtTheMountPoint) {
  write("/proc/self/mountinfo",
        "35 30 0:30 /docker/a /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "36 30 0:31 /docker/a /cpu\\040groups rw - cgroup cgroup rw,cpu,cpuacct\n"
        "37 30 0:32 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw");
  write("/proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/a\n0::/");
  write("/cpu groups/cpu.cfs_period_us", "100000");
  write("/cpu groups/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(quota(), 0);
  write("/cpu groups/cpu.cfs_quota_us", "200000");
  EXPECT_EQ(quota(), 2);
  write("/proc/self/cgroup", "2:cpu,cpuacct:/docker/ab");
  EXPECT_EQ(quota(), 0);
}

}  // namespace
}  // namespace netty::test
