// The library's seeded Graph Codes, under the tests' namespace.
#pragma once

#include "tests/variants/cases.hpp"
