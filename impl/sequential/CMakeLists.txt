graphcode_variants(thesis.cpp dense.cpp sparse.cpp index.cpp)
