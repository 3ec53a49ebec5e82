#include "import/analyser.hpp"
#include "import/file_type.hpp"
#include "import/item_names.hpp"
#include "io/gc_files.hpp"
#include "tests/fuzz/target.hpp"

void graphcode::fuzz::try_input(const std::string& input) {
  static const text::Lexicon lexicon;
  static text::Analyser analyser(lexicon);
  static text::GraphBuilder builder(lexicon);
  std::string line = input;
  using Kind = text::FileType::Kind;
  const Kind kind = text::file_type("x", input).kind;
  const bool is_json = !line.empty() && line.front() == '{';
  const text::Analysis analysis =
      analyser.analyse(is_json ? text::parse_json_line(line, text::Format::automatic)
                               : text::parse_text_file("x", line, kind != Kind::text));
  const std::string name = text::ItemNames().claim(analysis.id).value_or("");
  require(is_item_path(name) && name.find('/') == std::string::npos, "an id gives a safe name");
  require_sound(make_collection({builder.article_graph(analysis.article)}, {name}));
}
