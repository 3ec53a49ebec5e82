#include <algorithm>
#include <random>

#include "io/gc_file.hpp"
#include "io/invariants.hpp"
#include "tests/io/support.hpp"

namespace graphcode {
namespace {

using Names = std::vector<std::string>;

TEST(MakeGraphCode, FollowsTheRulesOfAFile) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Names dictionary(random() % 7);
    std::string terms;
    for (std::string& term : dictionary) {
      term = std::string(1, "aAbBcd"[random() % 6]);
      terms += (terms.empty() ? "\"" : ",\"") + term + '"';
    }
    std::vector<Cell> matrix;
    std::vector<Cell> diagonal;
    std::vector<LabelledEdge> edges;
    std::string rows;
    for (std::size_t row = 0; row < dictionary.size(); ++row) {
      rows += row == 0 ? "[" : ",[";
      for (std::size_t column = 0; column < dictionary.size(); ++column) {
        matrix.push_back(static_cast<Cell>(random() % 4));
        rows += (column == 0 ? "" : ",") + std::to_string(matrix.back());
        if (row == column) diagonal.push_back(matrix.back());
        if (row != column) edges.push_back({row, column, matrix.back()});
      }
      rows += ']';
    }
    std::shuffle(edges.begin(), edges.end(), random);
    const std::string file = R"({"dictionary":[)" + terms + R"(],"matrix":[)" + rows + "]}";
    EXPECT_EQ(spelled(make_graph_code(dictionary, matrix)), spelled(parse_gc(file, "")));
    EXPECT_EQ(spelled(make_graph_code(dictionary, diagonal, edges)), spelled(parse_gc(file, "")));
  }
}

TEST(MakeGraphCode, KeepsTheFirstOfRepeatedEdges) {
  const std::vector<LabelledEdge> edges{{0, 1, 0}, {0, 1, 5}, {1, 1, 9}, {0, 1, 6}};
  EXPECT_EQ(spelled(make_graph_code({"a", "b"}, {}, edges)), "a:0 b:9 | 0>1:5");
}

#define EXPECT_REFUSAL(call, cause) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal_of([&] { call; }))

TEST(MakeGraphCode, NamesWhatIsWrong) {
  const std::vector<Cell> three{1, 2, 3};
  const std::vector<LabelledEdge> far{{0, 65536, 1}};
  EXPECT_REFUSAL(make_graph_code({"a", "b"}, three), "has 3 cells");
  EXPECT_REFUSAL(make_graph_code({"a", "b"}, three, {}), "3 node types");
  EXPECT_REFUSAL(make_graph_code({"a", "b"}, {}, far), "from 0 to 65536");
  EXPECT_REFUSAL(make_graph_code(Names(max_item_terms + 1), {}, {}), "limit of 4,096");
  EXPECT_REFUSAL(make_graph_code({std::string(max_term_bytes + 1, 'x')}, {}, {}), "64 KiB");
}

TEST(MakeDataset, ChecksItemsAndNames) {
  const GraphCode good{{"a", "b"}, {1, 1}, {{0, 1, 2}}};
  EXPECT_EQ(content_hash(make_dataset({good, {}}, {"x", "y"}).collection),
            content_hash(make_collection({good, {}}, {"x", "y"})));
  EXPECT_REFUSAL(make_dataset({good}, {}), "1 items but 0 names");
  EXPECT_REFUSAL(make_dataset({good, good}, {"x", "x"}), "both named 'x'");
  EXPECT_REFUSAL(make_dataset({good}, {""}), "is empty");
  EXPECT_REFUSAL(make_dataset({good}, {std::string("a\0b", 3)}), "zero byte");
  for (const GraphCode& bad :
       std::vector<GraphCode>{{{"a", "B"}, {1, 1}, {}},
                              {{"a", "a"}, {1, 1}, {}},
                              {{"a", "b"}, {1}, {}},
                              {{"a", "b"}, {1, 1}, {{0, 2, 1}}},
                              {{"a", "b"}, {1, 1}, {{1, 1, 1}}},
                              {{"a", "b"}, {1, 1}, {{0, 1, 0}}},
                              {{"a", "b"}, {1, 1}, {{1, 0, 1}, {0, 1, 1}}}}) {
    EXPECT_REFUSAL(make_dataset({good, bad}, {"x", "y"}), "the item 'y' ");
  }
}

/// The plain way to edit: lists of items and names.
struct Listed {
  explicit Listed(const Dataset& dataset) {
    for (std::size_t i = 0; i < dataset.collection.size(); ++i) {
      items.push_back(dataset.collection.graph_code(i));
      names.push_back(dataset.collection.names()[i]);
    }
  }
  void expect_same_as(const Dataset& edited) const {
    const Collection afresh = make_collection(items, names);
    EXPECT_EQ(content_hash(edited.collection), content_hash(afresh));
    EXPECT_EQ(edited.collection.vocabulary().size(), afresh.vocabulary().size());
    EXPECT_EQ(edited.total, items.size());
    EXPECT_NO_THROW(check_invariants(edited.collection.arrays()));
  }

  std::vector<GraphCode> items;
  Names names;
};

TEST(Edit, GivesWhatLoadingAfreshWould) {
  const Dataset whole = generated("wapo", 30);
  Listed listed(whole);
  listed.expect_same_as(join({generated("wapo", 3), Dataset(), generated("wapo", 9, 3),
                              generated("wapo", 1, 12), generated("wapo", 17, 13)}));
  listed.expect_same_as(add_items(generated("wapo", 29), generated("wapo", 1, 29)));

  listed.items[7] = {{"", "zzzzzzzzzzzz"}, {1, 2}, {{1, 0, 3}}};
  listed.items[2] = {};
  const Dataset replaced = replace_items(
      whole, make_dataset({listed.items[7], listed.items[2]}, {listed.names[7], listed.names[2]}));
  listed.expect_same_as(replaced);

  const Dataset dropped = drop_items(replaced, {listed.names[29], listed.names[0]});
  listed.items = {listed.items.begin() + 1, listed.items.end() - 1};
  listed.names = {listed.names.begin() + 1, listed.names.end() - 1};
  listed.expect_same_as(dropped);
  Listed(Dataset()).expect_same_as(drop_items(dropped, listed.names));
  Listed(Dataset()).expect_same_as(join({}));
}

TEST(Edit, NamesTheItemThatClashesOrIsMissing) {
  const Dataset three = generated("wapo", 3);
  EXPECT_REFUSAL(join({three, generated("dense", 2, 2)}), "named '0000000002.gc'");
  EXPECT_REFUSAL(add_items(three, generated("wapo", 1, 1)), "named '0000000001.gc'");
  EXPECT_REFUSAL(replace_items(three, generated("wapo", 2, 2)), "replace '0000000003.gc'");
  EXPECT_REFUSAL(drop_items(three, {"0000000001.gc", "a\n"}), R"(drop 'a\x0a')");
}

TEST(Edit, GeneratedItemsNeverPassForReal) {
  const Dataset real = make_dataset({{}}, {"0000000000.gc"});
  const Dataset other = generated("wapo", 1, 1);
  EXPECT_TRUE(join({real, other}).origin.generated);
  EXPECT_EQ(join({real, other}).origin.description, "built in memory + wapo, seed 1");
  EXPECT_TRUE(add_items(real, other).origin.generated);
  EXPECT_TRUE(add_items(other, real).origin.generated);
  EXPECT_TRUE(replace_items(real, generated("wapo", 1)).origin.generated);
  EXPECT_TRUE(drop_items(other, {}).origin.generated);
  EXPECT_FALSE(drop_items(real, {}).origin.generated);
  EXPECT_EQ(drop_items(drop_items(other, {}), {}).origin.description, "wapo, seed 1, edited");
}

TEST(Edit, ForgetsASkippedFileOnceItIsAdded) {
  Dataset dataset = make_dataset({{}}, {"a.gc"});
  dataset.skipped = {"b.gc: the file is empty", "c.gc: the file is empty"};
  EXPECT_EQ(add_items(dataset, make_dataset({{}}, {"b.gc"})).skipped,
            Names{"c.gc: the file is empty"});
}

TEST(Pack, HoldsAnEmptyDataset) {
  const Scratch scratch;
  save_dataset(Dataset(), scratch / "x.gcpack");
  EXPECT_EQ(load_dataset(scratch / "x.gcpack").collection.size(), 0U);
}

TEST(Pack, NoticesBeingOverwrittenButNotBeingReplaced) {
  const Scratch scratch;
  const std::string path = scratch / "x.gcpack";
  save_dataset(generated("dense", 2), path);
  const Dataset replaced = load_dataset(path);
  save_dataset(generated("wapo", 3), path);
  EXPECT_NO_THROW(check_unchanged(replaced.collection));

  const Dataset whole = load_dataset(path);
  const Dataset part = load_dataset(path, {false, 2, {}});
  std::string bytes = contents_of(path);
  ++bytes[16];
  std::ofstream(path) << bytes;
  EXPECT_REFUSAL(check_unchanged(whole.collection), "x.gcpack: the file was overwritten");
  std::filesystem::resize_file(path, 0);
  EXPECT_REFUSAL(check_unchanged(part.collection), "overwritten");
  EXPECT_REFUSAL(drop_items(whole, {}), "overwritten");
  EXPECT_REFUSAL(save_dataset(whole, scratch / "y.gcpack"), "overwritten");
  EXPECT_NO_THROW(check_unchanged(replaced.collection));
}

}  // namespace
}  // namespace graphcode
