#include "import/graphs/triple_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <utility>

#include "core/ascii.hpp"
#include "import/file_type.hpp"
#include "import/graphs/column_evidence.hpp"
#include "import/graphs/labels.hpp"

namespace graphcode::graphs {
namespace {

using Names = std::vector<std::string>;
using Columns = std::vector<std::size_t>;

// The best first, and as column_name() spells them. The first two lists are in step.
constexpr std::string_view subject_names =
    "subject subj source src source head from node1 entity1 s subjectid sourceid fromid startid "
    "fromnodeid";
constexpr std::string_view object_names =
    "object obj target dst destination tail to node2 entity2 o objectid targetid toid endid "
    "tonodeid";
constexpr std::string_view predicate_names =
    "predicate pred relation relationship rel type edgetype label edgelabel edge kind interaction "
    "p";
constexpr std::string_view graph_names =
    "graph graphid graphname item itemid image imageid imagename file filename document documentid "
    "doc docid scene sceneid";
constexpr std::string_view harmless_names =
    "id edgeid weight score confidence timeset unnamed0 skip";
constexpr std::string_view document_names = "text title contents content body name url queryid";

constexpr std::array delimiters{'\t', ';', ',', '|'};
constexpr std::size_t rows_examined = 20;
constexpr std::size_t rows_weighed = 5000;
/// A longer field is more likely a document's text than a label.
constexpr std::size_t plausible_label_bytes = 100;

constexpr const char* how_to_name_columns =
    "give their order, as in --columns subject,predicate,object, or their names in a header, as "
    "in --columns subject=NAME,object=NAME";

/// `Image ID`, `image_id` and `#image-id` are one name.
std::string column_name(std::string_view field) {
  std::string name = tidy_label(field);
  const auto is_dropped = [](char c) { return text::is_ascii(c) && !text::is_letter_or_digit(c); };
  name.erase(std::remove_if(name.begin(), name.end(), is_dropped), name.end());
  return name;
}

Names column_names(const Names& fields) {
  Names names(fields.size());
  std::transform(fields.begin(), fields.end(), names.begin(), column_name);
  return names;
}

std::string_view take_word(std::string_view& words, char separator = ' ') {
  const std::string_view word = words.substr(0, words.find(separator));
  words.remove_prefix(std::min(words.size(), word.size() + 1));
  return word;
}

/// The columns that have one of the `wanted` names, in the order of those.
Columns columns_named(const Names& names, std::string_view wanted) {
  Columns columns;
  while (!wanted.empty()) {
    const auto found = std::find(names.begin(), names.end(), take_word(wanted));
    if (found != names.end()) columns.push_back(static_cast<std::size_t>(found - names.begin()));
  }
  return columns;
}

bool is_among(const std::string& name, std::string_view names) {
  return !columns_named({name}, names).empty();
}

std::optional<std::size_t> first_of(const Columns& columns) {
  return columns.empty() ? std::nullopt : std::optional(columns[0]);
}

std::vector<CsvRow> first_rows(std::string_view head, char delimiter, std::size_t width = 0,
                               std::size_t most = rows_examined) {
  if (head.size() >= text::head_bytes) head = head.substr(0, head.find_last_of("\r\n"));
  CsvRows parser(delimiter, width, head);
  std::vector<CsvRow> rows;
  for (const CsvRow* row = nullptr; most-- != 0 && (row = parser.next()) != nullptr;) {
    if (row->fault == nullptr) rows.push_back(*row);
  }
  return rows;
}

// Tables with a header.

/// Neo4j writes `name:ROLE(space)` or `name:type`, Neptune `~role`, and APOC `_role`. A role gets
/// a mark here, so that it is never taken for a property of the same name.
struct DatabaseHeader {
  explicit DatabaseHeader(const Names& fields) {
    for (const std::string& field : fields) {
      const std::size_t colon = std::min(field.find(':'), field.size());
      const std::size_t open = std::min(field.find('(', colon), field.size());
      const bool is_marked = field[0] == '~' || field[0] == '_';
      const std::string role = is_marked ? field : field.substr(colon, open - colon);
      roles.push_back(role.substr(0, 1) + column_name(role.substr(0, role.find('{'))));
      names.push_back(is_marked ? "" : column_name(field.substr(0, colon)));
      spaces.push_back(field.substr(open, field.find(')', open) + 1 - open));
    }
  }

  Names roles;
  Names names;
  Names spaces;
};

/// `head,relation,tail,source` has two names for a subject, of which only one has its partner.
bool find_ends(const Names& names, TripleColumns& columns) {
  Columns subjects = columns_named(names, subject_names);
  Columns objects = columns_named(names, object_names);
  if (subjects.empty() || objects.empty()) return false;
  for (std::string_view from = subject_names, to = object_names; !from.empty();) {
    const Columns subject = columns_named(names, take_word(from));
    const Columns object = columns_named(names, take_word(to));
    if (subject.empty() || object.empty()) continue;
    subjects = subject;
    objects = object;
    break;
  }
  columns.subject = subjects[0];
  columns.object = objects[0];
  columns.may_link_ids = !is_among(names[columns.subject], "subject subj head entity1 s");
  columns.predicates = columns_named(names, predicate_names);
  columns.graph = first_of(columns_named(names, graph_names));
  // Further right, as in Gephi's tables, an id is always the edge's own.
  if (!columns.graph && names[0] == "id") columns.edge_id = 0;
  return true;
}

bool read_database_header(const DatabaseHeader& header, bool names_ends, TripleColumns& columns) {
  const auto role = [&](const char* any) { return first_of(columns_named(header.roles, any)); };
  const auto subject = role(":startid ~from _start");
  const auto object = role(":endid ~to _end");
  const bool has_edges = subject && object;
  // APOC writes nodes and edges into one table. Beside the others' edges, an id is the edge's.
  const auto id = role("_labels") ? role("_id") : has_edges ? std::nullopt : role(":id ~id");
  if (!has_edges && (!id || names_ends)) return false;
  columns.is_database = columns.may_link_ids = true;
  columns.has_edges = has_edges;
  columns.edge_id.reset();
  if (has_edges) {
    columns.subject = *subject;
    columns.object = *object;
    columns.predicates = columns_named(header.roles, ":type ~label _type");
    if (columns.predicates.empty())
      columns.predicates = columns_named(header.names, predicate_names);
    columns.graph = id ? std::nullopt : first_of(columns_named(header.names, "graph graphid"));
    columns.spaces = {"", header.spaces[*subject], header.spaces[*object]};
  }
  if (id) {
    columns.node_id = id;
    columns.spaces.node = header.spaces[*id];
    columns.node_labels = columns_named(header.names, "label name title");
    if (const auto kind = role(":label ~label _labels")) columns.node_labels.push_back(*kind);
  }
  return true;
}

/// Follows --edge-label and its like, and lists the columns that they might have named.
void choose_columns(const Names& names, const GraphOptions& options, TripleColumns& columns) {
  const Names& fields = columns.first_row.fields;
  const auto chosen = [&](const char* flag, const std::string& choice) {
    Columns found = columns_named(column_names(fields), column_name(choice));
    if (found.empty()) found = columns_named(names, column_name(choice));
    if (!found.empty()) return found;
    throw BadInput(fmt::format("{} is {}, but the columns are {}", flag, excerpt(choice),
                               excerpt(fmt::format("{}", fmt::join(fields, ", ")))));
  };
  if (columns.has_edges && !options.edge_label.empty())
    columns.predicates = chosen("--edge-label", options.edge_label);
  if (!columns.node_id && !options.graph_column.empty()) {
    columns.graph = chosen("--graph-column", options.graph_column)[0];
    columns.edge_id.reset();
  }
  if (columns.node_id && !options.node_label.empty())
    columns.node_labels = chosen("--node-label", options.node_label);
  const bool lacks_name = columns.node_id && options.node_label.empty() &&
                          columns_named(names, "label name title").empty();
  const bool lacks_type = columns.has_edges && columns.predicates.empty();
  if (!lacks_name && !lacks_type && (columns.graph || columns.node_id || columns.is_database))
    return;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const bool is_read = (columns.has_edges && (i == columns.subject || i == columns.object)) ||
                         i == columns.graph || i == columns.node_id ||
                         std::count(columns.predicates.begin(), columns.predicates.end(), i) != 0;
    if (!is_read && !names[i].empty() && !is_among(names[i], harmless_names))
      columns.unread.push_back(excerpt(fields[i]));
  }
}

/// From --columns: a name that says what a column holds, and that column's name in the header.
using Renamings = std::vector<std::pair<std::string, std::string>>;

std::optional<TripleColumns> read_header(const CsvRow& row, char delimiter,
                                         const GraphOptions& options, const Renamings& renamings) {
  const Names given = column_names(row.fields);
  Names names = given;
  for (const auto& renaming : renamings)
    std::replace(names.begin(), names.end(), renaming.first, std::string());
  for (const auto& [role, name] : renamings) {
    const auto column = first_of(columns_named(given, name));
    if (!column) return std::nullopt;
    names[*column] = role;
  }
  TripleColumns columns;
  columns.delimiter = delimiter;
  columns.first_row = row;
  columns.width = row.width;
  columns.has_header = true;
  const bool names_ends = find_ends(names, columns);
  const DatabaseHeader database(row.fields);
  if (renamings.empty() && read_database_header(database, names_ends, columns)) {
    names = database.names;
  } else if (names_ends || (names.size() > 1 && names[0] == "id" && names[1] == "label")) {
    // Mail has From, To and Subject, and is no graph.
    columns.is_plausible = columns_named(names, "text contents body").empty();
    columns.has_edges = names_ends;
    if (!names_ends) {
      columns.node_id = 0;  // Gephi's table of nodes.
      columns.node_labels = {1};
    }
  } else {
    return std::nullopt;
  }
  choose_columns(names, options, columns);
  return columns;
}

/// R's write.table() numbers the rows, and gives that column no place in the header.
bool has_row_numbers(const std::vector<CsvRow>& rows) {
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].width != rows[0].width + 1 || rows[i][0] != std::to_string(i)) return false;
  }
  return rows.size() > 1 && rows[0].bytes[0] == '"';
}

std::optional<TripleColumns> find_header(std::string_view head, const GraphOptions& options,
                                         const Renamings& renamings = {}) {
  for (const char delimiter : delimiters) {
    std::vector<CsvRow> rows = first_rows(head, delimiter);
    if (has_row_numbers(rows)) {
      rows[0].fields.emplace(rows[0].fields.begin());
      ++rows[0].width;
    }
    std::size_t widest_title = 1;
    for (const CsvRow& row : rows) {
      // Such a row is a document after its id, and the commas are its text's.
      if (row[0].find('\t') != std::string_view::npos) break;
      if (row.fields.size() > widest_title) {
        if (auto columns = read_header(row, delimiter, options, renamings)) return columns;
      }
      // Only a title or the like may stand above the header.
      const auto blanks = std::count(row.fields.begin(), row.fields.end(), "");
      widest_title = std::max(widest_title, row.fields.size() - static_cast<std::size_t>(blanks));
      if (widest_title > 2) break;
    }
  }
  return std::nullopt;
}

std::vector<CsvRow> rows_to_weigh(std::string_view head, const TripleColumns& columns) {
  return first_rows(head, columns.delimiter, columns.width, rows_weighed);
}

/// A first column `id` names graphs if many rows share their id. If only a few do, the reader
/// refuses the table when it comes to them.
void settle_ids(std::string_view head, TripleColumns& columns) {
  constexpr std::size_t rows_per_repeat = 3;
  EdgeIds ids;
  std::size_t rows = 0;
  std::size_t repeats = 0;
  for (const CsvRow& row : rows_to_weigh(head, columns)) {
    if (row.line <= columns.first_row.line) continue;
    ++rows;
    repeats += ids.is_repeated(row, columns) ? 1 : 0;
  }
  if (repeats != 0 && repeats * rows_per_repeat >= rows) std::swap(columns.graph, columns.edge_id);
}

// Tables without a header.

/// `wanted` is the number of columns, or 0 for two or three.
std::optional<TripleColumns> without_header(std::string_view head, std::size_t wanted = 0) {
  std::optional<TripleColumns> widest;
  for (const char delimiter : delimiters) {
    const std::vector<CsvRow> rows = first_rows(head, delimiter);
    if (rows.empty()) continue;
    TripleColumns columns;
    columns.delimiter = delimiter;
    columns.first_row = rows[0];
    columns.width = rows[0].width;
    std::size_t count = wanted <= columns.width ? wanted : 0;
    for (const CsvRow& row : rows) {
      if (row.fields.size() <= columns.width) count = std::max(count, row.fields.size());
      for (const std::string& field : row.fields)
        columns.is_plausible &= field.size() <= plausible_label_bytes;
    }
    columns.first_row.fields.resize(count);
    const Names names = column_names(rows[0].fields);
    for (const std::string_view known : {harmless_names, document_names, graph_names})
      columns.is_plausible &= !is_among(names[0], known);
    columns.is_plausible &=
        count == 3 && columns_named(names, "id text title contents subject predicate").empty();
    const bool fits = wanted != 0 ? count == wanted : count == 2 || count == 3;
    if (fits && (!widest || count > widest->first_row.fields.size())) widest = columns;
    if (delimiter == '\t' && count > 1) break;  // Any commas are then part of the text.
  }
  return widest;
}

void settle_order(std::string_view head, TripleColumns& columns) {
  columns.object = 1;
  if (columns.first_row.fields.size() == 2) return;
  const Evidence rows(rows_to_weigh(head, columns));
  if (rows.starts_with_data && rows.are_others_nodes(2)) {
    if (!rows.has_numbers(2)) columns.predicates = {2};
  } else if (rows.starts_with_data && rows.are_others_nodes(1) && !rows.has_numbers(2) &&
             !rows.has_fractions[1]) {
    columns.predicates = {1};
    columns.object = 2;
  } else {
    throw BadInput(fmt::format(
        "it has no header that is known, and its rows do not show what the columns hold; {}",
        how_to_name_columns));
  }
}

// The flag --columns.

Renamings parse_columns(std::string_view list) {
  Renamings parts;
  Names roles;
  const bool has_names = list.find('=') != std::string_view::npos;
  const auto refuse = [whole = list] {
    return UsageError(fmt::format(
        "--columns is {}, but must list subject and object, and may list predicate, graph, weight, "
        "id and skip; {}",
        excerpt(whole), how_to_name_columns));
  };
  while (!list.empty()) {
    std::string_view name = take_word(list, ',');
    std::string role = column_name(take_word(name, '='));
    if (is_among(role, subject_names)) {
      role = "subject";
    } else if (is_among(role, object_names)) {
      role = "object";
    } else if (is_among(role, predicate_names)) {
      role = "predicate";
    } else if (is_among(role, graph_names)) {
      role = "graph";
    } else if (role.empty() || is_among(role, harmless_names)) {
      role = "skip";
    } else {
      throw refuse();
    }
    if (has_names == name.empty() || (role != "skip" && !columns_named(roles, role).empty()))
      throw refuse();
    roles.push_back(role);
    parts.emplace_back(role, column_name(name));
  }
  if (columns_named(roles, "subject object").size() != 2) throw refuse();
  return parts;
}

TripleColumns as_listed(std::string_view head, const GraphOptions& options) {
  const Renamings parts = parse_columns(options.columns);
  if (options.columns.find('=') != std::string::npos) {
    if (auto columns = find_header(head, options, parts)) return *columns;
    if (auto nodes = find_header(head, options); nodes && !nodes->has_edges) return *nodes;
    throw BadInput("its header lacks a name that --columns gives");
  }
  std::optional<TripleColumns> columns = find_header(head, options);
  if (columns && columns->node_id) return *columns;
  if (!columns) columns = without_header(head, parts.size());
  if (!columns || columns->first_row.fields.size() != parts.size())
    throw BadInput(
        fmt::format("it does not have the {} columns that --columns lists", parts.size()));
  Names roles;
  for (const auto& part : parts) roles.push_back(part.first);
  TripleColumns listed = *columns;
  find_ends(roles, listed);
  if (listed.has_header && (listed.subject != columns->subject || listed.object != columns->object))
    throw BadInput("its header and --columns give the columns in different orders");
  listed.may_link_ids = !listed.has_header || columns->may_link_ids;
  listed.edge_id.reset();
  listed.unread.clear();
  return listed;
}

}  // namespace

bool EdgeIds::is_repeated(const CsvRow& row, const TripleColumns& columns) {
  const std::string_view id = row[*columns.edge_id];
  // The sum is the same for an undirected edge that is listed once for each direction.
  const std::hash<std::string_view> hash;
  std::size_t edge = hash(row[columns.subject]) + hash(row[columns.object]);
  for (const std::size_t column : columns.predicates) edge = 3 * edge + hash(row[column]);
  return !id.empty() && edges_.emplace(id, edge).first->second != edge;
}

std::optional<TripleColumns> find_table(std::string_view head) {
  const std::optional<TripleColumns> columns = find_header(head, {});
  return columns ? columns : without_header(head);
}

TripleColumns settle_columns(std::string_view head, const GraphOptions& options) {
  std::optional<TripleColumns> columns =
      options.columns.empty() ? find_header(head, options) : as_listed(head, options);
  if (columns && columns->edge_id) settle_ids(head, *columns);
  const bool needs_header = !options.graph_column.empty() || !options.edge_label.empty();
  if (columns && (columns->has_header || !needs_header)) return *columns;
  columns = without_header(head);
  if (!columns || needs_header) {
    throw BadInput(
        fmt::format("no header names its columns; add a first line such as "
                    "graph,subject,predicate,object, or {}",
                    how_to_name_columns));
  }
  settle_order(head, *columns);
  return *columns;
}

}  // namespace graphcode::graphs
