#pragma once

#include "graphcode/dataset.hpp"
