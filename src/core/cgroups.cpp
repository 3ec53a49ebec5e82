#include "core/cgroups.hpp"

#include <fstream>
#include <optional>
#include <sstream>

namespace graphcode {
namespace {

struct Membership {
  std::string path = "/";
  bool is_version_1 = false;
};

bool lists(const std::string& with_commas, const std::string& word) {
  return ("," + with_commas + ",").find("," + word + ",") != std::string::npos;
}

/// A line is `4:cpu,cpuacct:/path`, or `0::/path` for all controllers that version 1 has not taken.
Membership membership(const std::string& controller, const std::string& root) {
  Membership unified;
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    if (lists(controllers, controller)) return {path, true};
    if (controllers.empty()) unified.path = path;
  }
  return unified;
}

/// mountinfo writes a blank or a backslash in octal, as `\040`.
std::string without_octal_escapes(std::string path) {
  for (std::size_t at = 0; (at = path.find('\\', at)) != std::string::npos; ++at)
    path.replace(at, 4, 1, static_cast<char>(std::stoi(path.substr(at + 1, 3), nullptr, 8)));
  return path;
}

/// The part of `path` below `top`, which is empty or starts with a slash.
std::optional<std::string> path_below(std::string top, std::string path) {
  if (top == "/") top.clear();
  if (path == "/") path.clear();
  if ((path + "/").rfind(top + "/", 0) != 0) return std::nullopt;
  path.erase(0, top.size());
  if ((path + "/").rfind("/../", 0) == 0) return std::nullopt;
  return path;
}

}  // namespace

std::vector<std::string> cgroup_folders(const std::string& controller, const std::string& root) {
  const Membership own = membership(controller, root);
  std::vector<std::string> folders;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  // A line is `ID PARENT DEVICE TOP MOUNT_POINT OPTIONS... - TYPE SOURCE OPTIONS`.
  for (std::string line; std::getline(mounts, line);) {
    const bool is_version_1 = line.find(" - cgroup ") != std::string::npos &&
                              lists(line.substr(line.rfind(' ') + 1), controller);
    if (own.is_version_1 ? !is_version_1 : line.find(" - cgroup2 ") == std::string::npos) continue;
    std::string skipped;
    std::string top;
    std::string mount_point;
    std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mount_point;
    const auto below = path_below(without_octal_escapes(top), own.path);
    if (!below) continue;
    const std::string mounted = root + without_octal_escapes(mount_point);
    for (std::string path = *below; !path.empty(); path.resize(path.rfind('/')))
      folders.push_back(mounted + path);
    folders.push_back(mounted);
  }
  if (!folders.empty()) return folders;
  // Some containers are told the host's path for their group, but see the group itself here.
  return {root + "/sys/fs/cgroup", root + "/sys/fs/cgroup/" + controller};
}

}  // namespace graphcode
