#include "cli/program.hpp"
#include "impl/registry.hpp"

int main(int argc, char** argv) {
  return graphcode::cli::run_program(argc, argv, graphcode::builtin_variants());
}
