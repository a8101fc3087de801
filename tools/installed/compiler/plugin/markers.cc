#include "tools/installed/compiler/plugin/markers.h"

namespace libacc::plugin {
namespace {

// A marker's columns are not those of the line that the user wrote.
location_t StartOfLine(location_t location) {
  const line_map_ordinary* map = nullptr;
  location = linemap_resolve_location(line_table, location,
                                      LRK_MACRO_EXPANSION_POINT, &map);
  if (map == nullptr) return location;
  return linemap_position_for_line_and_column(line_table, map,
                                              SOURCE_LINE(map, location), 0);
}

}  // namespace

Directives ReadMarkers(tree* body) {
  return lang_GNU_Fortran() ? ReadFortranMarkers(body) : ReadCMarkers(body);
}

Directive StartDirective(tree call, int* number) {
  std::string_view text;
  AnyNode(CALL_EXPR_ARG(call, 0), [&](tree node) {
    if (TREE_CODE(node) != STRING_CST) return false;
    text = {TREE_STRING_POINTER(node),
            static_cast<size_t>(TREE_STRING_LENGTH(node))};
    return true;
  });
  const std::optional<marker::Marker> marker =
      marker::Decode(text.substr(0, text.find('\0')));
  input_location = StartOfLine(EXPR_LOC_OR_LOC(call, input_location));
  if (!marker) {
    fatal_error(
        input_location,
        "the plugin and the wrapper are of different releases of libacc");
  }
  if (number != nullptr) *number = marker->number;
  Directive directive = {marker->directive, input_location, marker->file,
                         marker->line, marker->routine};
  for (const marker::Item& item : marker->items) {
    directive.items.push_back({item});
  }
  return directive;
}

size_t OperandCount(const marker::Item& item) {
  size_t count = marker::HasOneOperand(item.clause) ? 1 : 0;
  for (const marker::Step& step : item.path) {
    for (const marker::Subscript& subscript : step.subscripts) {
      count += subscript.has_first + subscript.has_last + subscript.has_step;
    }
  }
  return count;
}

tree NewStatement(tree_code code) {
  tree statement = make_node(code);
  TREE_TYPE(statement) = void_type_node;
  SET_EXPR_LOCATION(statement, input_location);
  return statement;
}

}  // namespace libacc::plugin
