// The whole graphcode program, with our own variants added to its list.
#include "cli/program.hpp"
#include "impl/registry.hpp"

graphcode::VariantInfo mine_sorted();
graphcode::VariantInfo mine_block();

int main(int argc, char** argv) {
  graphcode::Registry variants = graphcode::builtin_variants();
  variants.push_back(mine_sorted());
#ifdef GRAPHCODE_HAS_CUDA
  variants.push_back(mine_block());
#endif
  return graphcode::cli::run_program(argc, argv, variants);
}
