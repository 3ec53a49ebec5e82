#include "io/gc_file.hpp"

#include <random>

#include "tests/io/support.hpp"

namespace graphcode {
namespace {

std::string document(const std::string& terms, const std::string& rows) {
  return R"({"dictionary":[)" + terms + R"(],"matrix":[)" + rows + "]}";
}

std::string repeated(const std::string& element, std::size_t count) {
  std::string list = element;
  for (std::size_t i = 1; i < count; ++i) list += ',' + element;
  return list;
}

std::string parsed(const std::string& text) { return spelled(parse_gc(text, "x.gc")); }

std::string refusal(const std::string& text) {
  return refusal_of([&] { parse_gc(text, "x.gc"); });
}

TEST(GcFile, ReadsEverySpellingOfOneGraph) {
  for (
      const char* text :
      {R"({"dictionary":["a","b"],"collectionElements":[],"matrix":[[1,7],[0,2]]})",
       R"({"matrix":[[1,7],[0,2]],"dictionary":["A","\u0062"]})",
       R"({"Dictionary":["a","b"],"MATRIX":[[1.0,0.7e1],[-0,2E0]]})",
       R"({"x":{"matrix":[[null]],"dictionary":3},"dictionary":["a","b"],"matrix":[[1,7],[0,2]],"y":[["z"]]})",
       ("\xEF\xBB\xBF\r\n{\r\n\t\"dictionary\" : [ \"a\" , \"b\" ],\r\n\r\n"
        "\"matrix\":[[1, 7],\r\n[0, 2]]}\r\n")}) {
    EXPECT_EQ(parsed(text), "a:1 b:2 | 0>1:7") << text;
  }
}

TEST(GcFile, TakesTermsAsBytes) {
  EXPECT_EQ(parsed(document("\"\xC4Z\",\"\xE4z\",\"\",\"a\\nb\"", repeated("[0,0,0,0]", 4))),
            "\xC4z:0 \xE4z:0 :0 a\nb:0 |");
}

TEST(GcFile, AcceptsAnEmptyDictionary) { EXPECT_EQ(parsed(document("", "")), "|"); }

TEST(GcFile, MergesRepeatedTerms) {
  EXPECT_EQ(parsed(document(R"("a","b","A","c")", "[0,0,9,3],[4,2,5,0],[9,6,8,7],[0,0,1,0]")),
            "a:8 b:2 c:0 | 0>1:6 0>2:3 1>0:4 2>0:1");
}

TEST(GcFile, NamesThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "the file is empty"},
      {"[]", R"(not a JSON object with "dictionary" and "matrix")"},
      {"{\n\"matrix\" []}",
       "bad JSON at line 2, column 10: Missing a colon after a name of object member at '[]}'"},
      {R"({"matrix":[[0,0,0,0,0,)", "bad JSON at line 1, column 23: the file ends too early"},
      {document("", "") + '\0' + "x",
       "bad JSON at line 1, column 30: The document root must not be followed by other values at "
       "'\\x00x'"},
      {std::string("\xFF\xFE{\0", 4), "saved as UTF-16 or UTF-32; save it as UTF-8"},
      {R"({"matrix":[]})", R"(the key "dictionary" is missing)"},
      {R"({"dictionary":[]})", R"(the key "matrix" is missing)"},
      {R"({"matrix":[],"Matrix":[]})", R"(the key "matrix" appears twice)"},
      {R"({"dictionary":null})", R"("dictionary" is not a list)"},
      {document(R"("a",1)", ""), "dictionary[1] is not a string"},
      {document(R"("a")", "1"), "matrix[0] is not a list of cells"},
      {document(R"("a","b")", "[1,0],[1]"),
       "the matrix is ragged: matrix[1] has 1 cell and matrix[0] has 2"},
      {document(R"("a","b")", "[1,0]"),
       "the matrix has 1 row of 2 cells, but the dictionary has 2 terms"},
      {document(R"("a")", "[1,0]"),
       "the matrix has 1 row of 2 cells, but the dictionary has 1 term"},
      {document(R"("a")", "[0,0,0,0,0,0,0,-1]"), "matrix[0][7] is negative"},
      {document(R"("a")", "[0,0,0.5]"), "matrix[0][2] is not a whole number"},
      {document(R"("a")", R"(["1"])"), "matrix[0][0] is not a number"},
      {document(R"("a")", "[[1]]"), "matrix[0][0] is not a number"},
      {document(R"("a")", "[0,01,0,0,0,0]"),
       "bad JSON at line 1, column 35: Missing a comma or ']' after an array element at "
       "'1,0,0,0,0]]}'"},
      {document(R"("a")", "[65536]"), "matrix[0][0] is above the limit of 65,535"},
      {document(R"("a")", "[1e300]"), "matrix[0][0] is above the limit of 65,535"}};
  for (const auto& [text, cause] : cases) EXPECT_EQ(refusal(text), "x.gc: " + cause);
}

TEST(GcFile, ReadsNumbersExactly) {
  const auto cell = [](const std::string& number) {
    return document(R"("a")", "[ " + number + ']');
  };
  for (const char* number : {"1200", "1200.000", "12e2", "1.2E+3", "0.0012e6", "120000e-2",
                             "1200.00000000000000000000000"}) {
    EXPECT_EQ(parsed(cell(number)), "a:1200 |") << number;
  }
  for (const char* number : {"-0.0", "0e9", "0e-999999999999999999999"})
    EXPECT_EQ(parsed(cell(number)), "a:0 |") << number;
  for (const char* number :
       {"12e-1", "1e-400", "1.00000000000000000001", "0.00000000000000000001e-2147483639"}) {
    EXPECT_EQ(refusal(cell(number)), "x.gc: matrix[0][0] is not a whole number") << number;
  }
}

TEST(GcFile, StopsAtItsLimits) {
  const auto term = [](std::size_t bytes) {
    return document('"' + std::string(bytes, 'a') + '"', "[65535]");
  };
  const auto nested = [](std::size_t depth) {
    return R"({"dictionary":[],"matrix":[],"x":)" + std::string(depth - 1, '[') +
           std::string(depth - 1, ']') + '}';
  };
  EXPECT_EQ(refusal(term(65536)), "accepted");
  EXPECT_EQ(refusal(term(65537)),
            "x.gc: dictionary[0] is longer than the limit of 64 KiB per term");
  EXPECT_EQ(refusal(nested(64)), "accepted");
  EXPECT_EQ(refusal(nested(65)), "x.gc: JSON nested deeper than the limit of 64");
  EXPECT_EQ(refusal(nested(1000000)), "x.gc: JSON nested deeper than the limit of 64");
  EXPECT_EQ(refusal(document(repeated("\"a\"", 4097), "")),
            "x.gc: the dictionary has more terms than the limit of 4,096 per item");
  EXPECT_EQ(refusal(document("", repeated("[]", 4097))),
            "x.gc: the matrix has more rows than the limit of 4,096 per item");
  EXPECT_EQ(refusal(document("", '[' + repeated("0", 4097) + ']')),
            "x.gc: a row of the matrix has more cells than the limit of 4,096 per item");
}

TEST(GcFile, WritesCompactJson) {
  EXPECT_EQ(format_gc({{"a\"", "\xE4"}, {1, 0}, {{1, 0, 14}}}),
            "{\"dictionary\":[\"a\\\"\",\"\xE4\"],\"collectionElements\":[],\"matrix\":[[1,0],[14,"
            "0]]}\n");
}

GraphCode random_code(std::mt19937& random, std::uint16_t terms, unsigned cells_an_edge) {
  GraphCode code;
  for (std::uint16_t from = 0; from < terms; ++from) {
    code.terms.push_back(std::to_string(from) + static_cast<char>(128 + random() % 128) +
                         static_cast<char>(random() % 65));
    code.node_types.push_back(static_cast<Cell>(random() % 3));
    for (std::size_t to = random() % cells_an_edge; to < terms;
         to += 1 + random() % cells_an_edge) {
      if (from != to)
        code.edges.push_back({from, static_cast<std::uint16_t>(to),
                              static_cast<Cell>(1 + random() % (to % 4 == 0 ? 65535 : 110))});
    }
  }
  return code;
}

TEST(GcFile, ReadsWhatItWrote) {
  std::mt19937 random(1);
  for (std::uint16_t round = 0; round < 200; ++round) {
    const GraphCode code = random_code(random, round % 40, 1 + round % 23);
    std::string text = format_gc(code);
    ASSERT_EQ(parsed(text), spelled(code));
    for (auto at = text.find(',', text.find("matrix")); at != std::string::npos;
         at = text.find(',', at + 1)) {
      text.insert(at + 1, " ");
    }
    ASSERT_EQ(parsed(text), spelled(code));
  }
  const GraphCode largest = random_code(random, max_item_terms, 3000);
  EXPECT_TRUE(parsed(format_gc(largest)) == spelled(largest));
}

}  // namespace
}  // namespace graphcode
