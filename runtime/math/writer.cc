#include "runtime/math/writer.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace libacc::math {
namespace {

using absl::StrAppend;
using absl::StrCat;

constexpr Type kAddress = {'u', 64};
constexpr Type kHalf = {'s', 32};

thread_local Writer* current = nullptr;

std::string Suffix(Type type) {
  if (type.kind == 'p') return ".pred";
  return StrCat(".", std::string_view(&type.kind, 1), type.width);
}

// GCC passes every integer without a sign.
std::string ParameterSuffix(Type type) {
  return Suffix({type.kind == 'f' ? 'f' : 'u', type.width});
}

std::string Text(Operand operand) {
  if (!operand.is_literal) return StrCat("%m", operand.bits);
  const bool wide = operand.type.width == 64;
  const char* const prefix = operand.type.kind != 'f' ? "0x"
                             : wide                   ? "0d"
                                                      : "0f";
  return StrCat(prefix, absl::Hex(operand.bits,
                                  wide ? absl::kZeroPad16 : absl::kZeroPad8));
}

}  // namespace

Writer::Writer(std::string_view name) : name_(name) { current = this; }

Writer::~Writer() { current = nullptr; }

Writer& Writer::Current() { return *current; }

Operand Writer::AddParameter(Type type) {
  parameters_.push_back(type);
  const Operand value = NewRegister(type);
  StrAppend(&code_, "mov", Suffix(type), " ", Text(value), ",%out_arg",
            parameters_.size(), ";\n");
  return value;
}

void Writer::Return(Operand result) {
  result_ = result.type;
  StrAppend(&code_, "mov", Suffix(result.type), " %value_in,", Text(result),
            ";\n");
}

FunctionText Writer::Finish() const {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  std::string result;
  std::string prologue;
  std::string epilogue;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const std::string type = ParameterSuffix(parameters_[i]);
    parameters.push_back(StrCat(".param ", type, " %in_ar", i));
    arguments.push_back(StrCat("%out_arg", i + 1));
    StrAppend(&prologue, ".reg ", type, " ", arguments[i], ";\nld.param", type,
              " ", arguments[i], ",[%in_ar", i, "];\n");
  }
  if (result_) {
    const std::string type = ParameterSuffix(*result_);
    result = StrCat("(.param ", type, " %value_out) ");
    StrAppend(&prologue, ".reg ", type, " %value_in;\n");
    epilogue = StrCat("\nst.param", type, " [%value_out],%value_in;");
  }
  const std::string head = StrCat(".func ", result, name_, " (",
                                  absl::StrJoin(parameters, ", "), ")");
  const std::string block = StrCat("{\n", registers_, code_, "}");
  return {.declaration = StrCat(head, ";"),
          .tables = tables_,
          .definition =
              StrCat(head, "\n{\n", prologue, block, epilogue, "\nret;\n}"),
          .call = StrCat("call ", result_ ? "(%value_in)," : "", name_, ",(",
                         absl::StrJoin(arguments, ","), ");"),
          .block = block};
}

Operand Writer::Compute(Type result, std::string_view opcode,
                        std::initializer_list<Operand> sources) {
  const Operand value = NewRegister(result);
  StrAppend(&code_, opcode, Suffix(sources.begin()->type), " ", Text(value));
  for (const Operand source : sources) StrAppend(&code_, ",", Text(source));
  code_ += ";\n";
  return value;
}

Operand Writer::Convert(Type result, std::string_view rounding,
                        Operand source) {
  return Compute(result, StrCat("cvt", rounding, Suffix(result)), {source});
}

std::pair<Operand, Operand> Writer::Unpack(Operand whole) {
  const Operand low = NewRegister(kHalf);
  const Operand high = NewRegister(kHalf);
  StrAppend(&code_, "mov.b64 {", Text(low), ",", Text(high), "},", Text(whole),
            ";\n");
  return {low, high};
}

Operand Writer::Pack(Type result, Operand low, Operand high) {
  const Operand whole = NewRegister(result);
  StrAppend(&code_, "mov.b64 ", Text(whole), ",{", Text(low), ",", Text(high),
            "};\n");
  return whole;
}

Operand Writer::AddTable(absl::Span<const uint64_t> words) {
  const std::string table = StrCat(name_, "$libacc_table", count_++);
  const auto format = [](std::string* text, uint64_t word) {
    *text += Text({kAddress, true, word});
  };
  StrAppend(&tables_, ".const .align 8 .u64 ", table, "[", words.size(),
            "] = {", absl::StrJoin(words, ",", format), "};\n");
  const Operand address = NewRegister(kAddress);
  StrAppend(&code_, "mov.u64 ", Text(address), ",", table, ";\n");
  return address;
}

Operand Writer::LoadConstant(Type result, Operand address, size_t offset) {
  const Operand value = NewRegister(result);
  StrAppend(&code_, "ld.const", Suffix(result), " ", Text(value), ",[",
            Text(address), "+", offset, "];\n");
  return value;
}

void Writer::Assign(Operand target, Operand source) {
  StrAppend(&code_, "mov", Suffix(target.type), " ", Text(target), ",",
            Text(source), ";\n");
}

void Writer::Store(Operand address, Operand value) {
  StrAppend(&code_, "st", Suffix(value.type), " [", Text(address), "],",
            Text(value), ";\n");
}

void Writer::Place(int label) { StrAppend(&code_, "$M", label, ":\n"); }

void Writer::JumpIf(Operand condition, int label) {
  StrAppend(&code_, "@", Text(condition), " bra $M", label, ";\n");
}

// Registers have only a width, so that a bit cast needs no instruction.
Operand Writer::NewRegister(Type type) {
  const Operand value = {type, false, static_cast<uint64_t>(count_++)};
  if (type.kind != 'p') type.kind = 'b';
  StrAppend(&registers_, ".reg ", Suffix(type), " ", Text(value), ";\n");
  return value;
}

}  // namespace libacc::math
