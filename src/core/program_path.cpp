#include "core/program_path.hpp"

#include <filesystem>
#include <system_error>

namespace graphcode {
namespace {

std::string& known_path() {
  std::error_code ignored;
  static std::string path = std::filesystem::read_symlink("/proc/self/exe", ignored);
  return path;
}

}  // namespace

std::string program_path() { return known_path(); }

void set_program_path(const std::string& path) { known_path() = path; }

}  // namespace graphcode
