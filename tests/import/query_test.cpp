#include "import/query.hpp"

#include <gtest/gtest.h>

#include "graphcode/errors.hpp"

namespace graphcode::text {
namespace {

using Strings = std::vector<std::string>;

TextQuery query_among(const Strings& terms, const std::string& text) {
  const GraphCode item{terms, std::vector<Cell>(terms.size(), 2), {}};
  return text_query(text, make_collection({item}, {"a.gc"}));
}

TEST(TextQuery, FindsTheBaseFormThatTheCollectionHas) {
  const Strings terms = {"company", "engine", "bus", "mouse", "woman", "shoe", "drive", "iphone"};
  const TextQuery query =
      query_among(terms, "Companies' engines, buses, mice, women's shoes, driving iPhones");
  EXPECT_EQ(query.code.terms, terms);
  EXPECT_EQ(query.ignored, Strings());
  ASSERT_EQ(query.notes.size(), 1U);
  EXPECT_NE(query.notes[0].find("companies -> company, engines -> engine"), std::string::npos);
}

TEST(TextQuery, PrefersTheWordAsWrittenAndInventsNoBaseForm) {
  const TextQuery query =
      query_among({"glass", "glasses", "new", "hi", "the", "be"}, "glasses news his thing is");
  EXPECT_EQ(query.code.terms, (Strings{"glasses", "news", "thing"}));
  EXPECT_EQ(query.ignored, (Strings{"news", "his", "thing", "is"}));
}

TEST(TextQuery, FindsTheLongestLabel) {
  const Strings terms = {"traffic",   "light",   "traffic light", "traffic light pole",
                         "stop_sign", "t-shirt", "st. louis"};
  EXPECT_EQ(query_among(terms, "Traffic\nlights, stop sign, T shirts, St. Louis").code.terms,
            (Strings{"traffic light", "stop_sign", "t-shirt", "st. louis"}));
  EXPECT_EQ(query_among(terms, "traffic-light pole; traffic, light. Traffic. Light").code.terms,
            (Strings{"traffic light pole", "traffic", "light"}));
}

TEST(TextQuery, FindsTermsThatAreNotPlainEnglish) {
  const Strings terms = {"c", "c++", "cr\u00E8me", "\u043A\u043E\u0442", "\u6771\u4EAC", "cafe"};
  EXPECT_EQ(query_among(terms, "C++ CREME \u041A\u043E\u0442 \u6771\u4EAC caf\u00E9").code.terms,
            Strings(terms.begin() + 1, terms.end()));
}

TEST(TextQuery, LinksLabelsAsNounsWithinASentence) {
  const GraphCode code = query_among({"fire truck", "dog", "cat"}, "Fire truck, dog. Cat").code;
  ASSERT_EQ(code.edges.size(), 1U);
  EXPECT_EQ(code.terms[code.edges[0].from], "fire truck");
  EXPECT_EQ(code.terms[code.edges[0].to], "dog");
  EXPECT_EQ(code.edges[0].type, 18);
}

TEST(TextQuery, SaysWhichWordsMatchNothingAndWhy) {
  const TextQuery query = query_among({"owl"}, "The owl, the zebra, xyzzy");
  EXPECT_EQ(query.code.terms, (Strings{"owl", "zebra"}));
  EXPECT_EQ(query.ignored, (Strings{"the", "zebra", "xyzzy"}));
  ASSERT_EQ(query.notes.size(), 2U);
  EXPECT_NE(query.notes[0].find("their stems: the, xyzzy"), std::string::npos);
  EXPECT_NE(query.notes[1].find("common words): zebra"), std::string::npos);
  EXPECT_THROW(query_among({"owl"}, "the xyzzy"), InputError);
  EXPECT_THROW(query_among({"owl"}, " ... "), InputError);
}

}  // namespace
}  // namespace graphcode::text
