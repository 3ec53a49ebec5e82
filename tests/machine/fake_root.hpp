#pragma once

#include "tests/io/support.hpp"

namespace graphcode {

/// A folder that stands in for `/` on a machine that the tests cannot reach.
class FakeRoot : public testing::Test {
 protected:
  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  }

  Scratch scratch;
  std::string root = scratch / "root";
};

}  // namespace graphcode
