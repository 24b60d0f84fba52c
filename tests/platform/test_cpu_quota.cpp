// CPU quotas, read from files laid out as Linux lays out its control groups.
#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "mesh/threads.hpp"

namespace {

constexpr int unlimited = 0;

int quota(const std::string& membership, std::map<std::string, std::string> files) {
  const auto mount = std::filesystem::temp_directory_path() / ("planish-cgroups-" + std::to_string(getpid()));
  files["membership"] = membership;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((mount / name).parent_path());
    std::ofstream(mount / name) << text << '\n';
  }
  const std::optional<int> found = planish::detail::cpu_quota(mount / "membership", mount);
  std::filesystem::remove_all(mount);
  CHECK(found != unlimited);
  return found.value_or(unlimited);
}

}  // namespace

TEST_CASE("a quota of version 2 is rounded up to whole cores") {
  CHECK(quota("0::/", {{"cpu.max", "200000 100000"}}) == 2);
  CHECK(quota("0::/", {{"cpu.max", "250000 100000"}}) == 3);
  CHECK(quota("0::/", {{"cpu.max", "1000 100000"}}) == 1);
  CHECK(quota("0::/", {{"cpu.max", "max 100000"}}) == unlimited);
}

TEST_CASE("the tightest quota of a group and its ancestors counts, and no other group's") {
  CHECK(quota("0::/pods/pod:1/job", {{"pods/cpu.max", "800000 100000"},
                                     {"pods/pod:1/cpu.max", "300000 100000"},
                                     {"pods/pod:1/job/cpu.max", "max 100000"},
                                     {"pods/other/cpu.max", "100000 100000"}}) == 3);
}

TEST_CASE("a quota of version 1 is that of the cpu controller") {
  const std::string membership = "5:cpuset:/other\n4:cpu,cpuacct:/docker/job\n0::/";
  const auto in_group = [&](const std::string& group, const std::string& time) {
    return quota(membership, {{group + "/cpu.cfs_quota_us", time}, {group + "/cpu.cfs_period_us", "50000"}});
  };
  CHECK(in_group("cpu/docker/job", "200000") == 4);
  CHECK(in_group("cpu", "200000") == 4);  // as a container sees it
  CHECK(in_group("cpu/docker/job", "-1") == unlimited);
  CHECK(in_group("cpu/other", "200000") == unlimited);
}

TEST_CASE("files that are missing or unreadable set no quota") {
  CHECK(!planish::detail::cpu_quota("", ""));
  CHECK(quota("0::/job", {}) == unlimited);
  CHECK(quota("nonsense", {{"cpu.max", "100000 100000"}}) == unlimited);
  CHECK(quota("0::/", {{"cpu.max", "100000"}}) == unlimited);
  CHECK(quota("0::/", {{"cpu.max", "100000 0"}}) == unlimited);
}
