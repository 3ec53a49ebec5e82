#include "core/limits.hpp"

#include <sys/resource.h>

#include "machine/host.hpp"
#include "tests/machine/fake_root.hpp"

namespace graphcode {
namespace {

class Limits : public FakeRoot {
 protected:
  void SetUp() override { write("/proc/meminfo", "MemTotal:  1000 kB\nMemAvailable:  800 kB\n"); }

  void join_version_2(const std::string& group) const {
    write("/proc/self/cgroup", "0::" + group + "\n");
    write("/proc/self/mountinfo",
          "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
          "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  }
};

TEST_F(Limits, WithoutAnyTheMachineIsTheLimit) {
  join_version_2("/user.slice");
  write("/sys/fs/cgroup/user.slice/memory.max", "max\n");
  write("/sys/fs/cgroup/user.slice/cpu.max", "max 100000\n");
  EXPECT_EQ(quota_cores(root), std::nullopt);
  EXPECT_EQ(total_memory(root), 1000U * 1024);
  EXPECT_EQ(available_memory(root), 800U * 1024);
}

TEST_F(Limits, TheTightestAncestorCounts) {
  join_version_2("/slurm/job:7/step");
  const std::string slurm = "/sys/fs/cgroup/slurm";
  write(slurm + "/job:7/step/cpu.max", "800000 100000\n");
  write(slurm + "/job:7/cpu.max", "250000 100000\n");
  write(slurm + "/job:8/cpu.max", "100000 100000\n");
  EXPECT_EQ(quota_cores(root), 3U);

  write(slurm + "/job:7/memory.max", "500000\n");
  write(slurm + "/job:7/memory.current", "300000\n");
  write(slurm + "/job:7/memory.stat", "anon 1\ninactive_file 70000\nactive_file 30000\n");
  EXPECT_EQ(available_memory(root), 300000U);
  // A wider limit leaves less, because other jobs have used it.
  write(slurm + "/memory.max", "700000\n");
  write(slurm + "/memory.current", "650000\n");
  EXPECT_EQ(available_memory(root), 50000U);
  EXPECT_EQ(machine::host_facts(root).memory_bytes, 500000U);

  write(slurm + "/job:7/memory.high", "150000\n");
  EXPECT_EQ(available_memory(root), 0U);
}

TEST_F(Limits, EachControllerOfVersion1HasItsOwnPathAndMount) {
  write("/proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job\n3:cpu,cpuacct:/unit\n0::/\n");
  write("/proc/self/mountinfo",
        "30 22 0:26 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
        "31 22 0:27 / /cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 22 0:28 / /cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
        "33 22 0:29 / /cgroup/memory rw - cgroup cgroup rw,memory\n");
  write("/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write("/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(quota_cores(root), std::nullopt);
  write("/cgroup/cpu,cpuacct/unit/cpu.cfs_quota_us", "50000\n");
  write("/cgroup/cpu,cpuacct/unit/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(quota_cores(root), 1U);

  write("/cgroup/memory/slurm/job/memory.limit_in_bytes", "9223372036854771712\n");
  write("/cgroup/memory/slurm/memory.limit_in_bytes", "400000\n");
  write("/cgroup/memory/slurm/memory.usage_in_bytes", "150000\n");
  write("/cgroup/memory/slurm/memory.stat", "inactive_file 1\ntotal_inactive_file 50000\n");
  EXPECT_EQ(available_memory(root), 300000U);
}

TEST_F(Limits, AContainerSeesOnlyItsOwnPartOfTheTree) {
  write("/proc/self/cgroup", "4:memory:/pods/a\\x2db/job\n");
  write("/proc/self/mountinfo",
        "33 22 0:29 /pods/a\\134x2db /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
        "34 22 0:29 /pods/a /neighbour ro - cgroup cgroup rw,memory\n");
  write("/neighbour/memory.limit_in_bytes", "1000\n");
  write("/sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 600000\n");
  EXPECT_EQ(total_memory(root), 600000U);
  write("/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "200000\n");
  EXPECT_EQ(total_memory(root), 200000U);
}

TEST_F(Limits, AGroupThatCannotBePlacedIsTakenForTheMountedOne) {
  write("/sys/fs/cgroup/memory.max", "500000\n");
  write("/sys/fs/cgroup/cpu.max", "200000 100000\n");
  EXPECT_EQ(total_memory(root), 500000U);
  write("/sys/fs/outside/memory.max", "1000\n");
  for (const char* group : {"/", "/docker/absent", "/../outside"}) {
    join_version_2(group);
    EXPECT_EQ(total_memory(root), 500000U) << group;
    EXPECT_EQ(quota_cores(root), 2U) << group;
  }
}

TEST_F(Limits, UlimitCapsWhatIsAvailable) {
  for (const auto& [resource, usage] : {std::pair(RLIMIT_AS, "VmSize"), {RLIMIT_DATA, "VmData"}}) {
    rlimit before{};
    ASSERT_EQ(getrlimit(resource, &before), 0);
    // The limit is far above this process's real size, and the made-up size is just below it.
    const rlimit limit{std::min<rlim_t>(before.rlim_max, rlim_t{1} << 50U), before.rlim_max};
    write("/proc/self/status",
          std::string(usage) + ":\t" + std::to_string(limit.rlim_cur / 1024 - 300) + " kB\n");
    ASSERT_EQ(setrlimit(resource, &limit), 0);
    EXPECT_EQ(available_memory(root) / 1024, 300U) << usage;
    ASSERT_EQ(setrlimit(resource, &before), 0);
  }
}

}  // namespace
}  // namespace graphcode
