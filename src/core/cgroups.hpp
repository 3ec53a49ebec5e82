#pragma once

#include <string>
#include <vector>

namespace graphcode {

/// The folders of this process's control group and of its visible ancestors, for a controller such
/// as `cpu` or `memory`, under version 1 or 2 of cgroups. `root` stands for `/`.
std::vector<std::string> cgroup_folders(const std::string& controller, const std::string& root);

}  // namespace graphcode
