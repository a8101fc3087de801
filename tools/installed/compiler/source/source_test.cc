// Whole sources in, and the lines that GCC gets out.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/installed/compiler/marker/marker.h"
#include "tools/installed/compiler/source/c_source.h"
#include "tools/installed/compiler/source/fortran_source.h"

namespace libacc::source {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Shows an encoded marker as its variables: <a,b(1:2)>.
std::string ShowMarker(std::string line, char quote) {
  const size_t call = line.find("accx_marker");
  const size_t open = line.find(quote, call);
  if (open == kNone) return line;
  const size_t size = line.find(quote, open + 1) - open + 1;
  std::vector<std::string> variables;
  const auto marker = marker::Decode(line.substr(open + 1, size - 2));
  for (const marker::Item& item : marker.value().items) {
    if (!item.text.empty()) variables.push_back(item.text);
  }
  return line.replace(open, size, "<" + absl::StrJoin(variables, ",") + ">");
}

// The lines of the output between bars, or the error.
std::string InC(const std::string& text, Language language = Language::kC) {
  const auto rewritten = RewriteC("# 1 \"a.c\"\n" + text, language);
  if (!rewritten.ok()) return std::string(rewritten.status().message());
  const std::string output = rewritten->text.value_or("");
  std::vector<std::string> lines;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = Trim(TakeLine(rest));
    if (line.empty() || line.starts_with("# ") || line.ends_with("__));"))
      continue;
    lines.push_back(ShowMarker(std::string(line), '"'));
  }
  return absl::StrJoin(lines, "|");
}

// The same for statements. Of a marker's calls, only the first is shown.
std::string InFortran(const std::string& text, FortranOptions options = {}) {
  options.predates_blocks = true;
  const auto rewritten =
      RewriteFortran({"a.f90", text}, options, [](const std::string& name) {
        return SourceFile{name, "!$acc update self(included)\n"};
      });
  if (!rewritten.ok()) return std::string(rewritten.status().message());
  std::vector<std::string> lines;
  const std::string output = rewritten->text.value_or("");
  for (std::string_view rest = output; !rest.empty();) {
    lines.emplace_back(TakeLine(rest));
  }
  std::vector<std::string> shown;
  for (std::span<const std::string> rest = lines; !rest.empty();) {
    const auto directive = JoinDirective(rest, options.form);
    const auto joined =
        directive ? directive : JoinStatements(rest, options.form);
    rest = rest.subspan(joined ? joined->line_count : 1);
    if (!joined) continue;
    const std::string line = ShowMarker(std::string(Trim(joined->text)), '\'');
    if (line.find("accx_marker") != kNone) {
      const size_t open = line.find('<');
      shown.push_back(line.substr(open, line.rfind('>') + 1 - open));
    } else if (!Squeeze(line).starts_with("callaccx_")) {
      shown.push_back((directive ? "acc " : "") + line);
    }
  }
  return absl::StrJoin(shown, "|");
}

TEST(CSourceTest, LeavesASourceWithNoDirective) {
  EXPECT_EQ(InC("int a;\nchar* s = R\"(\n#pragma acc wait\n)\";\n"), "");
  const Rewritten misspelt =
      RewriteC("# 4 \"a.c\"\n#pragma acc updaet\n", Language::kC).value();
  EXPECT_FALSE(misspelt.text.has_value());
  EXPECT_THAT(misspelt.warnings, HasSubstr("a.c:4: warning: 'updaet' is no"));
}

TEST(CSourceTest, MarksConstructsAndOtherDirectives) {
  EXPECT_EQ(
      InC("void f() {\n#pragma acc parallel loop if(c) copy(a[:n])\n"
          "for (;;);\nend:\n#pragma acc update self(b)\n"
          "#pragma acc wait\n}\n"),
      "void f() {|"
      "#pragma acc data if(__accx_marker(<a[:n]>, (c)?1:0, &(a), "
      "(long)(n)))|#pragma acc parallel loop|for (;;);|"
      "end:|__accx_marker(<b>, &(b));|#pragma acc wait(__accx_marker(<>))|}");
  EXPECT_THAT(InC("void S::f() {\n#pragma acc enter data copyin(this, x)\n}",
                  Language::kCxx),
              HasSubstr("<this,x>, this, __builtin_addressof(x))"));
}

TEST(CSourceTest, AnErrorHasItsPosition) {
  EXPECT_EQ(InC("# 7 \"b.h\" 1\n/* \n */\n#pragma acc data gang\n"),
            "b.h:9: error: 'data' has no clause 'gang'");
  EXPECT_EQ(InC("\n#pragma acc wait\n"),
            "a.c:2: error: 'wait' must stand in a function");
}

TEST(CSourceTest, OnlyAFunctionsDeclareIsMarked) {
  const std::string output = InC(
      "namespace n { extern \"C\" {\n#pragma acc declare create(g[0:2], g)\n"
      "void f() {\n#pragma acc declare copy(a)\n} } }",
      Language::kCxx);
  EXPECT_THAT(output, HasSubstr("|#pragma acc declare create(g)|"));
  EXPECT_THAT(output, HasSubstr("{|__accx_marker(<a>"));
}

TEST(CSourceTest, SeesWhereALoopEnds) {
  const std::string loop = "#pragma acc loop gang\nfor (i = 0;;)\n";
  EXPECT_THAT(
      InC("#pragma acc routine gang\nvoid f() {\n" + loop +
          "if (a) do {} while (0); else\n" + loop + ";\n" + loop + ";}"),
      HasSubstr("else|#pragma acc loop seq|for (i = 0;;)|;|"
                "#pragma acc loop gang|"));
}

TEST(CSourceTest, DropsWhatMeansNothingInItsFunction) {
  EXPECT_EQ(InC("void f() {\n#pragma acc loop private(a)\nfor (;;);}"),
            "void f() {|for (;;);}");
  EXPECT_EQ(InC("#pragma acc routine\nvoid f();\nvoid f() {\n"
                "#pragma acc data present(a)\n;}"),
            "#pragma acc routine seq|void f();|void f() {|;}");
}

TEST(CSourceTest, MovesARoutineDirectiveThatGccWouldRefuse) {
  EXPECT_EQ(InC("void f(int);\n#pragma acc routine(f) worker\n"),
            "void f(int);|#pragma acc routine(f) worker");
  EXPECT_EQ(InC("void f(int) {}\nvoid f(char);\n#pragma acc routine(f)\n",
                Language::kCxx),
            "#pragma acc routine seq|void f(int) {}|"
            "#pragma acc routine seq|void f(char);");
  EXPECT_EQ(InC("#pragma acc routine\nauto f = [] {};", Language::kCxx),
            "auto f = [] {};");
}

TEST(CSourceTest, DeviceCodeCallsWhatBindNames) {
  const std::string caller = "void h() { f();\n#pragma acc serial\nf(); f(); }";
  EXPECT_THAT(
      InC("#pragma acc routine bind(g)\nvoid f();\nvoid g();\n" + caller),
      AllOf(HasSubstr("#pragma acc routine seq|void g();|void h() { f();"),
            HasSubstr("serial|g(); f(); }")));
  EXPECT_THAT(InC("#pragma acc routine bind(\"g\")\nvoid f();\n" + caller),
              AllOf(HasSubstr("__accx_bound_f __asm__(\"g\");|void h()"),
                    HasSubstr("serial|__accx_bound_f(); f(); }")));
}

TEST(FortranSourceTest, LeavesASourceWithNothingToDo) {
  EXPECT_EQ(InFortran("print *, '!$acc wait; call acc_copyin(a)'\nend\n"), "");
}

TEST(FortranSourceTest, ReadsBothFormsAndIncludes) {
  EXPECT_EQ(InFortran("!$acc da&\r\r\n! no\n !$ACC&ta copy(a, &\n!$acc b) ! c\n"
                      "include 'x'\n!$acc end data\n"),
            "<a,b>|acc data|<included>|acc end data");
  EXPECT_EQ(InFortran("c$acc update self(a,\n*$acc1 b)" + std::string(63, ' ') +
                          "SEQ1\n      end\n",
                      {.form = {.fixed = true, .line_length = 72}}),
            "<a,b>|end");
}

TEST(FortranSourceTest, FitsAnyLineLength) {
  const std::string text =
      "!$acc update self(a_long_name, another_long_name)\n";
  for (const size_t length : {0, 10, 20, 72, 200}) {
    EXPECT_EQ(InFortran(text, {.form = {.line_length = length}}),
              "<a_long_name,another_long_name>");
  }
}

TEST(FortranSourceTest, MatchesEndDirectives) {
  const std::string loop = "do i = 1, 2\nend do\n";
  EXPECT_EQ(InFortran("!$acc parallel loop\n" + loop + "!$acc end parallel\n" +
                      "!$acc kernels\n!$acc loop\n" + loop +
                      "!$acc end loop\n!$acc end kernels loop\n"),
            "<>|acc parallel loop|do i = 1, 2|end do|"
            "<>|acc kernels|acc loop|do i = 1, 2|end do|acc end kernels");
  EXPECT_THAT(InFortran("\n!$acc parallel loop\nx = 1\nend\n"),
              HasSubstr("a.f90:2: error: a DO loop must follow"));
}

TEST(FortranSourceTest, ExpandsCommonBlocks) {
  EXPECT_THAT(
      InFortran("common /b/ x(2), y /c/ z\n!$acc update self(w, /B/)\n"),
      HasSubstr("<w,x,y>"));
  EXPECT_THAT(InFortran("!$acc update self(/b/)\n"), HasSubstr("no COMMON"));
}

TEST(FortranSourceTest, AProceduresDeclaresBecomeOneMarker) {
  EXPECT_EQ(InFortran("subroutine s(a)\n!$acc declare copy(a)\nimplicit none\n"
                      "!$acc declare create(b)\nreturn; 9 end\n"),
            "subroutine s(a)|implicit none|integer :: accx_declared_1|"
            "acc declare create(accx_declared_1)|return|<a,b>|9 end");
}

TEST(FortranSourceTest, GlobalsKeepGccsDeclare) {
  EXPECT_EQ(InFortran("module m\nreal, parameter :: p = 1\n"
                      "!$acc declare pcopyin(readonly: p, a(1:2))\nend\n"),
            "module m|real, parameter :: p = 1|acc declare copyin(a)|end");
  EXPECT_THAT(
      InFortran("!$acc declare create(a, b)\ncontains\nsubroutine s\n"
                "!$acc routine\na = 1\nend subroutine\nend\n"),
      AllOf(HasSubstr("acc declare create(a)|"), HasSubstr("<b>|contains")));
}

TEST(FortranSourceTest, DropsWhatARoutineNeedsNot) {
  EXPECT_EQ(InFortran("pure real(8) function f(a)\n!$acc routine vector\n"
                      "!$acc declare present(a)\n!$acc data\n!$acc loop\n"
                      "do\nend do\n!$acc end data\nend\n"),
            "pure real(8) function f(a)|acc routine seq|do|end do|end");
  EXPECT_THAT(InFortran("elemental subroutine s\n!$acc wait\nend\n"),
              HasSubstr("a.f90:2: error: gfortran takes no 'wait'"));
}

TEST(FortranSourceTest, MovesANamedRoutineDirective) {
  EXPECT_EQ(InFortran("module m\n!$acc routine(S) gang\n!$acc routine(other)\n"
                      "type t\ncontains\nend type\ncontains\nsubroutine s\n"
                      "end subroutine\nend\n"),
            "module m|type t|contains|end type|contains|subroutine s|"
            "acc routine gang|end subroutine|end");
}

TEST(FortranSourceTest, DeviceCodeCallsWhatBindNames) {
  EXPECT_THAT(InFortran("!$acc routine(f) bind(g)\ncall f(1)\n!$acc serial\n"
                        "call f(2)\n!$acc end serial\n"),
              HasSubstr("call f(1)|<>|acc serial|call g(2)|"));
}

TEST(FortranSourceTest, UnfoldsDoConcurrent) {
  EXPECT_EQ(InFortran("!$acc parallel loop\n"
                      "n: do concurrent (i = 1:m:2, j = 1:n, i /= j) local(t)\n"
                      "a(i, j) = t\nend do n\n"),
            "<t>|acc parallel loop collapse(2) independent|do j = 1,n|"
            "n: do i = 1,m,2|if (.not. (i/=j)) cycle|a(i, j) = t|end do n|"
            "end do");
}

TEST(FortranSourceTest, OffloadsABareDoConcurrentOnlyIfAsked) {
  const std::string text =
      "do concurrent (integer :: j = 1:n) reduce(+:s)\n"
      "do concurrent (i = 1:n)\nend do\nend do\n";
  EXPECT_EQ(InFortran(text), "");
  EXPECT_EQ(InFortran(text, {.offloads_do_concurrent = true}),
            "block|integer :: j|<s>|acc parallel loop independent|do j = 1,n|"
            "do concurrent (i = 1:n)|end do|end do|end block");
}

TEST(FortranSourceTest, MarksCallsOfDataRoutines) {
  EXPECT_EQ(
      InFortran("use openacc; 5 if (c) CALL acc_delete_finalize_async(len=4, "
                "async=q, a=t%u)\n"),
      "use openacc|5 continue|if (c) then|<t%u>|end if");
  EXPECT_EQ(
      InFortran("use openacc\nif (acc_is_present(a(i:), n)) stop\n"),
      "use openacc|<a(i:)>|if (acc_is_present(1_8,(i)+0_8,(n)+0_8)) stop");
  EXPECT_EQ(InFortran("call acc_set_device_num(devicenum=0, devicetype=t)\n"),
            "call acc_set_device_num(dev_num=0,dev_type=t)");
}

TEST(FortranSourceTest, LeavesOtherCalls) {
  EXPECT_EQ(
      InFortran("call acc_copyin(address, 4)\ncall acc_copyin(c_loc(a))\ncall "
                "acc_copyin([1])\n"
                "do 1 i = 1, 2\n1 call acc_create(a(i))\n"
                "call acc_delete(a)\ncontains\nsubroutine acc_delete(a)\n"),
      "");
}

}  // namespace
}  // namespace libacc::source
