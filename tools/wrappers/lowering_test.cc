// The text that lowering makes. tests/sections compiles and runs such text.

#include <map>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/wrappers/c_source.h"
#include "tools/wrappers/fortran_calls.h"
#include "tools/wrappers/fortran_source.h"
#include "tools/wrappers/update_directive.h"

namespace libacc {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

// An item's parts, with `|` between subscripts and `;` between fields.
std::vector<std::string> Items(std::string_view clauses, Language language) {
  const auto directive = ParseUpdate(clauses, language);
  if (!directive.ok()) return {std::string(directive.status().message())};
  if (!directive->obstacle.ok()) {
    return {std::string(directive->obstacle.message())};
  }
  std::vector<std::string> items;
  for (const Item& item : directive->items) {
    std::string& text = items.emplace_back();
    for (const Part& part : item.parts) {
      text += "<" + part.name;
      for (const Subscript& subscript : part.subscripts) {
        text += "|";
        for (const std::string& field : subscript.fields) text += field + ";";
      }
      text += ">";
    }
  }
  return items;
}

TEST(ParseUpdateTest, SplitsCItems) {
  EXPECT_THAT(
      Items("self(p->a[i][ : n].x, b) device(c[f(1, 2):t[':']])", Language::kC),
      ElementsAre("<p->a|i;|;n;><.x>", "<b>", "<c|f(1, 2);t[':'];>"));
}

TEST(ParseUpdateTest, KnowsTheColonsOfOperators) {
  EXPECT_THAT(Items("self(a[p ? q ? 1 : 2 : 3 : 4][1::2])", Language::kC),
              ElementsAre("<a|p ? q ? 1 : 2 : 3;4;|1;;2;>"));
  EXPECT_THAT(Items("self(T<1, U<2>>::a[n::i:::m], b[1'0:])", Language::kCxx),
              ElementsAre("<T<1, U<2>>::a|n::i;::m;>", "<b|1'0;;>"));
}

TEST(ParseUpdateTest, SplitsFortranItems) {
  EXPECT_THAT(
      Items("HOST(g(::2, m(1, 2)) % X, s(:)(2:3), /c/)", Language::kFortran),
      ElementsAre("<g|;;2;|m(1, 2);><% X>", "<s|;;><|2;3;>", "</c/>"));
}

TEST(ParseUpdateTest, ReadsClausesWithOrWithoutSeparators) {
  const auto directive = ParseUpdate(
      "if_presentasyncwait,wait (1,2)if(s=='\\')device(a)", Language::kFortran);
  ASSERT_TRUE(directive.ok() && directive->obstacle.ok());
  EXPECT_TRUE(directive->if_present);
  EXPECT_EQ(directive->async, "");
  EXPECT_THAT(directive->waits, ElementsAre("", "1,2"));
  EXPECT_EQ(directive->condition, "s=='\\'");
  EXPECT_EQ(directive->items.at(0).direction, Item::Direction::kDevice);
}

TEST(ParseUpdateTest, SaysWhatIsWrong) {
  for (const auto& [clauses, message] : std::map<std::string, std::string>{
           {"self(a[0:1)", "')' closes nothing"},
           {"self(a", "a ')' is missing"},
           {"if(c == \") self(a)", "a quote is not closed"},
           {"self(a,)", "a variable's name is missing"},
           {"self(a[])", "'' is not a subscript"},
           {"self(a[1:2:3:4])", "'1:2:3:4' is not a subscript"},
           {"async(1) async", "'async' appears twice"},
           {"wait()", "'wait()' is empty"},
           {"(a)", "'(' is not a clause that can be lowered"},
           {"self", "'self' is not a clause that can be lowered"}}) {
    EXPECT_THAT(Items(clauses, Language::kC), ElementsAre(message));
  }
}

TEST(PositionTest, AMarkerKeepsAnyName) {
  const Position position{"a \"3\" \\n\n.c", 7, false};
  const std::optional<Position> parsed = ParseMarker(position.Marker());
  ASSERT_TRUE(parsed.has_value());
  EXPECT_EQ(parsed->file, position.file);
  EXPECT_EQ(parsed->line, 7);
  EXPECT_FALSE(parsed->in_system_header);
}

std::string LowerC(const std::string& text) {
  const auto lowered = LowerCSource("# 1 \"a.c\"\n" + text, Language::kCxx);
  return lowered.ok() ? lowered->value_or("unchanged")
                      : std::string(lowered.status().message());
}

TEST(LowerCTest, LeavesWhatGccHandlesExactly) {
  EXPECT_EQ(LowerC("#pragma acc update self(a, s.p[0:n], m[1][2]) novel\n"
                   "#pragma acc enter data copyin(m[0:2][0:2])\n"
                   "s = R\"(\n#pragma acc update self(m[0:2][0:2])\n)\";\n"),
            "unchanged");
}

TEST(LowerCTest, LowersTheUpdateOfAWholeDeclaredVariable) {
  const std::string declare = "#pragma acc declare create(f, g)\n";
  EXPECT_THAT(LowerC(declare + "#pragma acc update self(ns::g)\n"),
              HasSubstr("sizeof(ns::g)"));
  EXPECT_EQ(LowerC(declare + "#pragma acc update self(g[0:2], s.g, h)\n"),
            "unchanged");
}

TEST(LowerCTest, CountsTheLinesOfARawString) {
  EXPECT_THAT(LowerC("c = '\"'; s = R\"(\n\")\";\n"
                     "#pragma acc update self(m[0:2][0:2])\nnext;\n"),
              AllOf(StartsWith("# 1 \"a.c\"\n"), HasSubstr("\"a.c\", 3}"),
                    EndsWith("# 4 \"a.c\"\nnext;\n")));
}

TEST(LowerCTest, RefusesWithThePosition) {
  EXPECT_THAT(LowerC("# 9 \"b.h\" 1\n#pragma acc update self(p[0:2]->x)\n"),
              StartsWith("b.h:9: error: cannot lower this update: '->'"));
}

std::string Joined(std::vector<std::string_view> lines, SourceForm form) {
  const std::optional<JoinedLine> directive = ReadDirective(lines, form);
  return directive ? directive->text : "none";
}

TEST(FortranFormTest, JoinsFreeForm) {
  EXPECT_EQ(
      Joined({" !$ACC a& ! &", "", "! x", "!$acc &b'!&", "!$acc&'!", "!$acc c"},
             {}),
      " ab'!'");
  EXPECT_EQ(Joined({"!$acc a &", "x = 1"}, {}), "none");
  EXPECT_EQ(Joined({"!$accent"}, {}), "none");
}

TEST(FortranFormTest, JoinsFixedForm) {
  EXPECT_EQ(
      Joined({"c$acc0a b CUT", "C x", "*$acc+' '", "!$acc\t1c", "c$acc d"},
             {.fixed = true, .fixed_line_length = 10}),
      "ab' 'c");
  EXPECT_EQ(Joined({"  !$acc a"}, {.fixed = true}), "none");
}

TEST(FortranFormTest, RecognisesIncludeLines) {
  EXPECT_EQ(IncludedName("\tInclude\"a b\" ! c", {}), "a b");
  EXPECT_EQ(IncludedName("      IN CLUDE 'a'", {.fixed = true}), "a");
  EXPECT_EQ(IncludedName("!$ include 'a'", {.openmp = true}), "a");
  EXPECT_EQ(IncludedName("!$ include 'a'", {}), std::nullopt);
  EXPECT_EQ(IncludedName("include = 'a'", {}), std::nullopt);
}

TEST(RewriteCallsTest, GuardsAnUpdateOfWhatMayBeAComponentOfAWholeArray) {
  EXPECT_THAT(
      RewriteCalls("9 if (a) CALL acc_update_self_async(g%x, s%q); b = ';'"),
      ElementsAre(ElementsAre(
          "9 if (a) then", "associate (accx_lowered_section => g%x)",
          "call acc_update_self_async(accx_lowered_section,s%q)",
          "end associate", "end if", " b = ';'")));
}

TEST(RewriteCallsTest, OffersADirectiveForADetach) {
  EXPECT_THAT(
      RewriteCalls("call ACC_detach_finalize_async(async_arg=q, ptr_addr=w%p)"),
      Contains(Contains("!$acc exit data detach(w%p) finalize async(q)")));
}

TEST(RewriteCallsTest, MakesEachQueryExact) {
  const auto guesses = RewriteCalls(
      "l = acc_is_present(s(1:len(')'))) .or. ACC_IS_PRESENT (w%a, 4)");
  EXPECT_THAT(
      guesses.front(),
      ElementsAre(
          "l = logical(acc_is_present(s(1:len(')')),accx_exact=.true._1),4) "
          ".or. "
          "logical(ACC_IS_PRESENT (w%a, "
          "4,accx_exact=logical(.true.,1-size(shape(w)))),4)"));
}

TEST(RewriteCallsTest, LeavesOtherLines) {
  for (const char* line :
       {"call acc_update_self(g(:)%x)", "call acc_update_self(s%u(1, :))",
        "call acc_update_self(a, s%bytes)", "call my_acc_update_self(g%x)",
        "print *, 'call acc_update_self(g%x)', 'acc_is_present(a)'",
        "call acc_attach(p, q)", "call acc_attach_all(p)", "call acc_attach()",
        "logical function acc_is_present(a)", "l = w%acc_is_present(a)",
        "l = my_acc_is_present(a)", "l = acc_is_present_32(a)",
        "use openacc, only: acc_is_present", "l = acc_is_present(a"}) {
    EXPECT_THAT(RewriteCalls(line), IsEmpty()) << line;
  }
}

FortranSource Read(const std::string& text,
                   const std::map<std::string, std::string>& others = {}) {
  return FortranSource::Read(
             {"a.f90", text}, {},
             [&](const std::string& name) -> std::optional<SourceFile> {
               if (!others.contains(name)) return std::nullopt;
               return SourceFile{name, others.at(name)};
             })
      .value();
}

TEST(FortranSourceTest, LeavesWhatGfortranHandlesExactly) {
  EXPECT_FALSE(Read("!$acc update self(/d/)\n"
                    "!$acc update self(a) novel\n"
                    "! !$acc update self(a(1, :))\n")
                   .Lower()
                   .differs);
}

TEST(FortranSourceTest, SplicesOnlyTheIncludesThatHoldAnUpdate) {
  const FortranSource source =
      Read("include 'plain'\ninclude 'outer'\ninclude 'absent'\n",
           {{"plain", "x = 1\n"},
            {"outer", "include 'outer'\ninclude 'inner'\n"},
            {"inner", "\n!$acc update self(a(::2))\n"}});
  EXPECT_THAT(source.Lower().text,
              AllOf(HasSubstr("include 'plain'\n"), Not(HasSubstr("x = 1")),
                    HasSubstr("# 2 \"inner\"\n      block\n"),
                    EndsWith("# 3 \"a.f90\"\ninclude 'absent'\n")));
  EXPECT_THAT(source.files(), ElementsAre("a.f90", "plain", "outer", "inner"));
}

// What gfortran says of a probe if it refuses each line that holds `text`: the
// marker above it.
std::string Complaints(const FortranSource& source, std::string_view text) {
  const std::string probe = source.Lower(Audience::kProbe).text;
  std::string markers;
  for (size_t at = 0; (at = probe.find(text, at)) != std::string::npos; ++at) {
    const size_t marker = probe.rfind("# ", at);
    markers += probe.substr(marker, probe.find('\n', marker) - marker);
  }
  return markers;
}

TEST(FortranSourceTest, GuessesAgainOnlyForTheItemThatIsRefused) {
  FortranSource source = Read("!$acc update self(good, bad)\n");
  EXPECT_FALSE(source.GuessAgain("a.f90:1:1: Error"));
  while (source.GuessAgain(Complaints(source, " bad,"))) continue;
  EXPECT_THAT(source.Lower().text,
              AllOf(HasSubstr(" good,"), Not(HasSubstr(" bad,")),
                    HasSubstr("update self(bad)"), Not(HasSubstr("probe"))));
}

TEST(FortranSourceTest, WarnsOfASectionThatIsLeftToGfortran) {
  FortranSource source = Read("\n!$acc update self(a(1, :), b)\n");
  EXPECT_THAT(source.Lower().warnings, IsEmpty());
  while (source.GuessAgain(Complaints(source, "call "))) continue;
  EXPECT_THAT(source.Lower().warnings,
              AllOf(StartsWith("a.f90:2: warning: the update of a(1, :) "),
                    Not(HasSubstr("of b"))));
}

}  // namespace
}  // namespace libacc
