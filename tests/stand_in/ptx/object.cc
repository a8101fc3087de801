#include "tests/stand_in/ptx/object.h"

#include <algorithm>
#include <cstdio>

#include "absl/strings/str_cat.h"

namespace libacc::stand_in::ptx {
namespace {

void ParseHeader(Cursor& cursor, Object& object) {
  int major = 0;
  int minor = 0;
  cursor.Expect(".version");
  const std::string version(cursor.Next());
  cursor.Expect(".target");
  const std::string target(cursor.Next());
  if (std::sscanf(version.c_str(), "%2d.%1d", &major, &minor) != 2 ||
      std::sscanf(target.c_str(), "sm_%3d", &object.target) != 1) {
    cursor.Fail("malformed .version or .target");
  }
  object.version = major * 10 + minor;
  while (cursor.Accept(",")) cursor.Next();
  cursor.Expect(".address_size");
  cursor.Expect("64");
}

Linkage ParseLinkage(Cursor& cursor) {
  if (cursor.Accept(".extern")) return Linkage::kExtern;
  if (cursor.Accept(".visible")) return Linkage::kVisible;
  if (cursor.Accept(".weak") || cursor.Accept(".common")) return Linkage::kWeak;
  return Linkage::kPrivate;
}

std::vector<Parameter> ParseParameters(Cursor& cursor, Function& function) {
  std::vector<Parameter> parameters;
  if (!cursor.Accept("(") || cursor.Accept(")")) return parameters;
  do {
    const Declaration declaration = ParseParameter(cursor);
    Slot slot = {.bytes = declaration.bytes(),
                 .in_register = declaration.space == Space::kRegister};
    if (slot.in_register && (function.is_kernel || declaration.lanes > 1)) {
      cursor.Fail("unsupported .reg parameter");
    }
    slot.offset = slot.in_register
                      ? kFixedRegisters + function.parameter_registers++
                      : Place(declaration, function.parameter_bytes);
    parameters.push_back({declaration.name, slot});
  } while (cursor.Accept(","));
  cursor.Expect(")");
  return parameters;
}

// Directives such as ".maxntid 256, 1, 1", between signature and body.
void ParseTuning(Cursor& cursor, Function& function) {
  while (cursor.Peek().starts_with('.')) {
    const std::string_view directive = cursor.Next();
    if (directive == ".noreturn") continue;
    uint64_t product = cursor.ExpectInteger();
    while (cursor.Accept(",")) product *= cursor.ExpectInteger();
    if (directive == ".maxntid" || directive == ".reqntid") {
      function.max_threads = product;
    } else if (directive != ".minnctapersm" && directive != ".maxnreg") {
      cursor.Fail(absl::StrCat("unsupported directive '", directive, "'"));
    }
  }
}

Function ParseFunction(Cursor& cursor, const Object& object, Linkage linkage) {
  Function function = {.linkage = linkage, .object = &object};
  function.is_kernel = cursor.Next() == ".entry";
  function.results = ParseParameters(cursor, function);
  function.name = cursor.Next();
  function.parameters = ParseParameters(cursor, function);
  ParseTuning(cursor, function);
  if (!cursor.Accept(";")) function.body = cursor.Braces();

  const uint64_t limit = object.version >= 81 ? 32764 : 4096;
  if (function.is_kernel && function.parameter_bytes > limit) {
    cursor.Fail(absl::StrCat(function.name, " has too many parameter bytes"));
  }
  return function;
}

void ParseItem(Cursor& cursor, Object& object) {
  if (cursor.Accept(".pragma")) return cursor.SkipPast(";");
  if (cursor.Accept(".section")) {
    cursor.Next();
    cursor.Braces();
    return;
  }
  const Linkage linkage = ParseLinkage(cursor);
  if (cursor.Peek() == ".entry" || cursor.Peek() == ".func") {
    object.functions.push_back(ParseFunction(cursor, object, linkage));
    return;
  }
  for (const Declaration& declaration : ParseDeclarations(cursor)) {
    object.variables.push_back({declaration, linkage});
  }
}

}  // namespace

bool Function::Mentions(std::string_view symbol) const {
  return body && std::any_of(body->begin(), body->end(),
                             [&](const Token& t) { return t.text == symbol; });
}

absl::StatusOr<std::unique_ptr<Object>> ParseObject(std::string_view text) {
  auto object = std::make_unique<Object>();
  object->text = text;
  object->tokens = Tokenize(object->text);
  Cursor cursor(object->tokens);
  ParseHeader(cursor, *object);
  while (!cursor.done()) ParseItem(cursor, *object);
  if (!cursor.error().empty()) {
    return absl::InvalidArgumentError(cursor.error());
  }
  return object;
}

}  // namespace libacc::stand_in::ptx
