#include "core/printable.hpp"
#include "io/atomic_file.hpp"
#include "io/csv.hpp"
#include "tests/io/support.hpp"

namespace graphcode {
namespace {

TEST(AtomicFile, ReplacesOnlyOnCommit) {
  const Scratch scratch;
  const std::string large(3000000, 'x');
  write_file_atomically(scratch / "a", "old");
  AtomicFile(scratch / "a").write(large);
  EXPECT_EQ(contents_of(scratch / "a"), "old");
  AtomicFile file(scratch / "a");
  for (const std::string& piece : {std::string("<"), large, std::string(">")}) file.write(piece);
  file.commit();
  EXPECT_TRUE(contents_of(scratch / "a") == '<' + large + '>');
  EXPECT_EQ(scratch.entries(), 1);
}

TEST(AtomicFile, KeepsLinksAndPermissions) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  write_file_atomically(scratch / "new/a", "old");
  fs::permissions(scratch / "new/a", fs::perms::owner_all);
  fs::create_symlink("new/a", scratch / "link");
  write_file_atomically(scratch / "link", "new");
  EXPECT_EQ(contents_of(scratch / "new/a"), "new");
  EXPECT_EQ(fs::status(scratch / "new/a").permissions(), fs::perms::owner_all);
}

TEST(AtomicFolder, AppearsOnlyOnCommitAndReplacesNothing) {
  const Scratch scratch;
  AtomicFolder(scratch / "out").write("a", "dropped");
  EXPECT_EQ(scratch.entries(), 0);
  AtomicFolder folder(scratch / "out/");
  folder.write("b/c/d", "kept");
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
  folder.commit();
  EXPECT_THROW(AtomicFolder(scratch / "out"), InputError);
  EXPECT_EQ(contents_of(scratch / "out/b/c/d"), "kept");
  EXPECT_EQ(scratch.entries(), 1);
}

TEST(Csv, FieldsStayText) {
  EXPECT_EQ(csv_field("a-1.gc"), "a-1.gc");
  EXPECT_EQ(csv_field(""), "");
  EXPECT_EQ(csv_field("a,\"b\"\n"), "\"a,\"\"b\"\"\n\"");
  EXPECT_EQ(csv_field("a;=1"), "\"a;=1\"");
  for (const std::string formula : {"=1+1", "+1", "-1", "@a", " =1"})
    EXPECT_EQ(csv_field(formula), "'" + formula);
}

TEST(Printable, GivesOneLineOfUtf8) {
  EXPECT_EQ(printable("caf\xC3\xA9 \xF0\x9F\x99\x82"), "caf\xC3\xA9 \xF0\x9F\x99\x82");
  EXPECT_EQ(printable("a\n\x1B[2J\x7F\xC2\x9B"), R"(a\x0a\x1b[2J\x7f\xc2\x9b)");
  EXPECT_EQ(printable("caf\xE9 \xC3"), R"(caf\xe9 \xc3)");
}

}  // namespace
}  // namespace graphcode
