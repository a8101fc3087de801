"""Gives the compiler wrappers the command lines and sources that people do."""

from __future__ import annotations

import re
import shutil
import unittest

from tests.sections.wrapper_fixture import HOST_ONLY, SECTIONS, WORKSPACE, WrapperTest, install

# Each exits with 0 only if the update fetched its section and no more.
C_PROGRAM = """int main(void) {
  int m[2][2] = {{1, 1}, {1, 1}}, n = 2;
#pragma acc enter data copyin(m)
  m[0][0] = m[0][1] = m[1][0] = m[1][1] = 0;
#pragma acc update self(m[0:n] \\
                         [1:1])
  return m[0][0] || !m[0][1] || m[1][0] || !m[1][1];
}
"""
FORTRAN_PROGRAM = """program p
  implicit none
  integer :: m(2, 2) = 1
  !$acc enter data copyin(m)
  m = 0
  !$acc update self(m(1, &
  !$acc& :))
  if (any(m(1, :) /= 1) .or. any(m(2, :) /= 0)) stop 1
end program
"""
PROGRAMS = [
    ("acc-gcc", "a.c", "c", C_PROGRAM),
    ("acc-g++", "a.cpp", "c++", C_PROGRAM),
    ("acc-gfortran", "a.f90", "f95", FORTRAN_PROGRAM),
    ("acc-gfortran", "a.F90", "f95-cpp-input", FORTRAN_PROGRAM),
]
# Sources that a careless rewriting breaks or changes, with their options.
KEPT = {
    "first in an OpenMP construct": (
        ["-fopenmp"],
        """use openacc
        use iso_c_binding
        type(c_ptr) :: address = c_null_ptr
        integer, pointer :: p(:)
        allocate(p(2), source=1)
        !$omp parallel num_threads(1)
        call acc_detach(address)
        call acc_attach(p)
        p = p + 1
        !$omp end parallel
        if (any(p /= 2)) stop 1
        end
        """,
    ),
    "an update call that ends a loop": (
        ["-std=legacy"],
        """use openacc
        type t
          integer :: x = 1
        end type
        type(t) :: h(2)
        call acc_copyin(h)
        h%x = 0
        do 10 i = 1, 2
        10 call acc_update_self(h(i)%x)
        if (any(h%x /= 1)) stop 1
        end
        """,
    ),
    "the program's own routines": (
        [],
        """type t
          integer, pointer :: p(:) => null()
        end type
        type(t) :: h
        call acc_attach(h%p)
        call acc_update_self(h%p)
        if (size(h%p) /= 2 .or. any(h%p /= 3)) stop 1
        contains
          subroutine acc_attach(p)
            integer, pointer :: p(:)
            allocate(p(2))
          end subroutine
          subroutine acc_update_self(p)
            integer, pointer :: p(:)
            p = 3
          end subroutine
        end
        """,
    ),
    "a function that a later standard has": (
        ["-std=f95", "-w"],
        """function popcnt(i)
          popcnt = i
        end function
        !$acc update self(x) if_present
        if (popcnt(7) /= 7) stop 1
        end
        """,
    ),
    "names that hide intrinsics": (
        [],
        """storage_size = 1; kind = 2; logical = 3
        !$acc enter data copyin(kind)
        kind = 0
        !$acc update self(kind)
        if (kind /= 2) stop 1
        end
        """,
    ),
}
# Fortran that NVIDIA's compiler takes and gfortran doesn't.
FOREIGN = {
    "an indented preprocessor line": """program p
          #ifdef _OPENACC
          stop
          #endif
          stop 1
        end
        """,
    "GCC's keywords, and an own interface to a routine that its module lacks": """
        use, intrinsic :: openacc
        interface
          integer function acc_get_default_async() bind(c)
          end function
        end interface
        real :: x = 1
        call acc_set_device_num(devicenum=0, devicetype=acc_get_device_type())
        call acc_copyin(a=x, len=4)
        if (.not. acc_is_present(x, len=4) .or. acc_get_default_async() == acc_async_sync) stop 1
        end
        """,
}


class CommandLines(WrapperTest):
    def test_standard_input(self) -> None:
        for wrapper, _, language, text in PROGRAMS:
            with self.subTest(language):
                form = ["-ffree-form"] if wrapper == "acc-gfortran" else []
                self.build_and_run(wrapper, *form, "-x", language, "-", stdin=text)

    def test_standard_input_with_nothing_to_lower(self) -> None:
        self.build_and_run("acc-gcc", "-xc", "-", stdin="int main(void) { return 0; }\n")
        self.build_and_run("acc-gfortran", "-ffree-form", "-xf95", "-", stdin="end\n")

    def test_preprocessing_as_a_step_of_its_own(self) -> None:
        for wrapper, name, _, text in PROGRAMS[:2] + PROGRAMS[3:]:
            with self.subTest(name):
                output = {"a.c": "p.i", "a.cpp": "p.ii", "a.F90": "p.f90"}[name]
                self.call(wrapper, "-E", self.write(name, text), "-o", output)
                self.build_and_run(wrapper, "-fpreprocessed", output)
                self.build_and_run(wrapper, "-save-temps", name)

    def test_several_sources_from_a_response_file(self) -> None:
        self.write("b c.c", C_PROGRAM.replace("main", "other"))
        self.write("a.f90", FORTRAN_PROGRAM)
        self.write("list", "-c -pipe 'b c.c' a.f90 -I.")
        self.assertEqual(self.call("acc-gfortran", "@list"), "")
        self.build_and_run("acc-gfortran", "b c.o", "a.o")

    def test_strict_and_unusual_options(self) -> None:
        warnings = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-Wconversion"]
        self.write("a.c", C_PROGRAM)
        self.build_and_run("acc-gcc", "-std=c89", *warnings, "-Wcast-qual", "-g3", "a.c")
        self.build_and_run("acc-g++", "-std=c++98", *warnings, "-Wold-style-cast", "a.c")
        self.build_and_run("acc-gcc", "-O2", "-flto", "a.c")
        self.build_and_run("acc-gcc", "-fdirectives-only", "-fpack-struct", "a.c")
        self.write("a.f90", FORTRAN_PROGRAM)
        warnings += ["-Wimplicit-interface", "-Wimplicit-procedure", "-Warray-temporaries"]
        for standard in ("f95", "f2003", "f2018"):
            self.build_and_run(
                "acc-gfortran", f"-std={standard}", *warnings, "-fcheck=all", "a.f90"
            )
        self.build_and_run("acc-gfortran", "-fdefault-integer-8", "-fimplicit-none", "a.f90")

    def test_what_a_macro_or_a_comment_excuses_draws_no_warning(self) -> None:
        text = """#define SAME(a, b) ((a) == (b) && &(a))
            int f(int i) {
              switch (i) {
                case 0: ++i; /* fall through */
                default: return SAME(i, i);
              }
            }
            """
        self.write("a.c", text + C_PROGRAM)
        self.build_and_run("acc-gcc", "-Wall", "-Wextra", "-Werror", "a.c")

    @unittest.skipUnless(shutil.which("ccache"), "ccache is not installed")
    def test_ccache_on_either_side(self) -> None:
        self.write("a.c", C_PROGRAM)
        for command, setting in [(["acc-gcc"], "ccache gcc"), (["ccache", "acc-gcc"], "gcc")]:
            self.env["LIBACC_CC"] = setting
            self.assertEqual(self.call(*command, "-c", "a.c"), "")
            self.build_and_run("acc-gcc", "a.o")

    def test_a_killed_compilation_leaves_no_files(self) -> None:
        # The plugin is loaded after the source pass, so this one kills it at its last step.
        self.write("kill.c", "int raise(int);\n__attribute__((constructor)) void f() { raise(9); }")
        self.call("gcc", "-shared", "-fPIC", "kill.c", "-o", "kill.so")
        self.env["LIBACC_PLUGIN"] = str(self.folder / "kill.so")
        for wrapper, name, _, text in PROGRAMS:
            self.assertIn("Killed", self.refusal(wrapper, name, text))

    def test_libacc_wins_over_an_explicit_libgomp(self) -> None:
        self.build_and_run("acc-gcc", "-lgomp", self.write("a.c", C_PROGRAM), "-lgomp")

    def test_links_for_a_gpu_in_silence(self) -> None:
        kernel = "real :: x = 2\n!$acc parallel copy(x)\nx = exp(x)\n!$acc end parallel\nend\n"
        self.assertEqual(self.call("acc-gfortran", self.write("a.f90", kernel)), "")
        self.call("./a.out")

    def test_commands_that_link_nothing(self) -> None:
        self.assertIn("gcc version", self.call("acc-gcc", "-v"))
        self.assertIn("no input files", self.call("acc-gcc", fails=True))
        self.assertIn("absent.f90", self.call("acc-gfortran", "-c", "absent.f90", fails=True))

    def test_a_static_link_is_refused(self) -> None:
        output = self.call("acc-gcc", "-static", self.write("a.c", C_PROGRAM), fails=True)
        self.assertIn("shared library", output)

    def test_a_precompiled_header(self) -> None:
        header = self.write("a.h", "#define NAME run\n" + C_PROGRAM.replace("main", "NAME"))
        self.assertEqual(self.call("acc-gcc", header), "")
        source = self.write("a.c", "int main(void) { return NAME(); }\n")
        self.build_and_run("acc-gcc", "-include", header, source)

    def test_own_options(self) -> None:
        self.assertIn("LIBACC_FC", self.call("acc-gfortran", "--help"))
        self.assertRegex(self.call("acc-g++", "--version"), r"(?s)^g\+\+ .*\(libacc\) \d")
        self.assertIn("--acc-typo", self.call("acc-gcc", "--acc-typo", fails=True))
        self.env |= {"LIBACC_CC": "my-cc", "LIBACC_PREFIX": "/opt/x"}
        self.assertRegex(self.call("acc-gcc", "--acc-show", "a.c"), r"^my-cc .*-L/opt/x/lib ")
        self.assertIn("cannot run my-cc", self.call("acc-gcc", "a.c", fails=True))

    def test_lowering_can_be_turned_off(self) -> None:
        self.write("a.f90", FORTRAN_PROGRAM)
        for option in ("--acc-no-lowering", "-fno-openacc"):
            self.assertNotIn("accx", self.call("acc-gfortran", option, "-S", "-o-", "a.f90"))
        self.assertIn("accx", self.call("acc-gfortran", "-S", "-o-", "a.f90"))

    def test_a_link_to_a_prefix_with_an_odd_name(self) -> None:
        prefix = install(self.folder / "odd, name")
        (self.folder / "cc").symlink_to(prefix / "bin/acc-gcc")
        self.build_and_run(self.folder / "cc", self.write("a.c", C_PROGRAM))


class Sources(WrapperTest):
    def test_as_saved_on_windows_with_tabs(self) -> None:
        for wrapper, name, _, text in PROGRAMS:
            with self.subTest(name):
                saved = "\ufeff" + text.replace("  ", "\t").replace("\n", "\r\n")
                self.build_and_run(wrapper, self.write(name, saved))

    def test_fixed_form_at_other_line_lengths(self) -> None:
        text = re.sub(r" +SEQ\d+", "", (SECTIONS / "fixed_form.f").read_text())
        name = self.write("a_name_long_enough_to_be_continued_" * 4 + ".f", text)
        for length in ("132", "none"):
            self.build_and_run(
                "acc-gfortran", f"-ffixed-line-length-{length}", f"-I{SECTIONS}", name
            )

    def test_a_file_name_stays_text(self) -> None:
        for wrapper, name, _, text in PROGRAMS:
            with self.subTest(name):
                name = 'it\'s "odd" \\n ?&!$(é)' + name
                absent = text.replace("acc enter data copyin(m)", "acc wait")
                self.call(wrapper, HOST_ONLY, self.write(name, absent))
                self.assertRegex(self.call("./a.out", fails=True), re.escape(name) + ":[56]")

    def test_diagnostics_keep_their_lines(self) -> None:
        for wrapper, name, _, text in PROGRAMS:
            with self.subTest(name):
                name = "src/" + name
                line = 6 if wrapper == "acc-gfortran" else 5
                inside = re.sub(r"self\(m(.)", r"self(m\1oops + ", text)
                self.assertRegex(self.refusal(wrapper, name, inside), f"(?s){name}:{line}:.*oops")
                after = text.replace("stop 1", "oops = 1").replace("return", "return oops +")
                self.assertRegex(self.refusal(wrapper, name, after), f"{name}:{line + 2}:")

    def test_debug_information_keeps_its_lines(self) -> None:
        for wrapper, name, _, text in PROGRAMS:
            with self.subTest(name):
                self.call(wrapper, "-g", "-c", self.write("src/" + name, text))
                listing = self.call("objdump", "-dlr", "a.o")
                before_call = listing.rpartition("accx_execute")[0]
                line = 6 if wrapper == "acc-gfortran" else 5
                places = re.findall(r"^/\S+:\d+", before_call, re.MULTILINE)
                self.assertEqual(places[-1], f"{self.folder}/src/{name}:{line}")
                self.assertIn(f"src/{name}:{line + 2}", listing)
                self.assertNotRegex((self.folder / "a.o").read_bytes(), b"/proc/self|<libacc>")

    def test_a_bad_directive_is_refused_with_its_line(self) -> None:
        for wrapper, parameter, clauses, reason in [
            ("acc-gcc", "int* m", "self(m[0:2]) gang", "no clause 'gang'"),
            ("acc-gcc", "int m[2][2]", "self(m[:][0:1])", "length"),
            ("acc-g++", "int m[2][2]", "self(m[:][0:1])", "length"),
            ("acc-g++", "int m", "self(m[0:2])", "array"),
        ]:
            with self.subTest(parameter=parameter, clauses=clauses):
                text = f"\nvoid f({parameter}) {{\n#pragma acc update {clauses}\n}}\n"
                self.assertRegex(self.refusal(wrapper, "a.c", text), f"a.c:3:.*{reason}")

    def test_long_double_is_refused_only_for_a_gpu(self) -> None:
        text = "void f(long double* p) {\n#pragma acc serial copy(p[:1])\n*p *= 2;\n}\n"
        self.assertRegex(self.refusal("acc-gcc", "a.c", text), "a.c:2:.*wider than double.*p")
        self.assertEqual(self.call("acc-gcc", HOST_ONLY, "-c", "a.c"), "")

    def test_a_virtual_base_is_refused_for_a_gpu(self) -> None:
        text = """struct A { int x; }; struct B : virtual A {};
            void f(B* b) {
            #pragma acc serial copy(b[:1])
            b->x = 1; }
            """
        self.assertRegex(self.refusal("acc-g++", "a.cpp", text), "a.cpp:3:.*virtual base")

    def test_a_pointer_into_two_reduced_sections_is_refused(self) -> None:
        text = """void f(int* p) {
            #pragma acc parallel loop reduction(+:p[1:2], p[3:2])
            for (int i = 0; i < 8; ++i) { int* q = p; q[1 + i % 4] += i; } }
            """
        self.assertRegex(self.refusal("acc-gcc", "a.c", text), "a.c:2:.*beside another section")

    def test_private_rows_are_refused(self) -> None:
        text = "void f(int** p) {\n#pragma acc serial private(p[:2][:4])\np[1][1] = 0;\n}\n"
        self.assertRegex(self.refusal("acc-gcc", "a.c", text), "a.c:2:.*array of pointers")

    def test_default_none_holds_for_an_assumed_shape_array(self) -> None:
        text = """subroutine f(field)
            real :: field(:)
            !$acc kernels default(none)
            field = 1
            !$acc end kernels
            end
            """
        self.assertRegex(self.refusal("acc-gfortran", "a.f90", text), "field.* no data clause")

    def test_a_host_variable_that_changes_is_refused(self) -> None:
        text = """subroutine f(total)
            integer :: total, steps
            steps = 0
            !$acc serial copy(steps)
            call step
            !$acc end serial
            total = steps
            contains
            subroutine step
            steps = steps + 1
            end subroutine
            end
            """
        self.assertRegex(self.refusal("acc-gfortran", "a.f90", text), "step.* cannot share .*steps")

    def test_a_polymorphic_array_in_a_routine_gets_a_note(self) -> None:
        text = """module m
            type t; real :: x; end type
            contains
            real function second(all)
            !$acc routine seq
            class(t) :: all(:)
            second = all(2)%x
            end function
            end
            """
        output = self.call("acc-gfortran", "-Werror", "-c", self.write("a.f90", text))
        self.assertRegex(output, "note: .*dynamic type")

    def test_a_virtual_call_gets_a_note(self) -> None:
        text = """struct A { virtual int f(); int x; };
            void g(A* a) {
            #pragma acc serial copy(a[:1])
            a->x = a->f(); }
            """
        output = self.call("acc-g++", "-Werror", "-c", self.write("a.cpp", text))
        self.assertRegex(output, "a.cpp:4:.*virtual call")

    def test_another_character_set(self) -> None:
        self.build_and_run("acc-gcc", "-fexec-charset=IBM1047", self.write("a.c", C_PROGRAM))

    def test_prototypes_are_the_programs_own(self) -> None:
        text = "subroutine s(a) bind(c)\nuse openacc\nreal a(4)\n!$acc update self(a)\nend\n"
        output = self.call("acc-gfortran", "-fc-prototypes", "-c", self.write("a.f90", text))
        self.assertEqual(re.findall(r"(\w+) \(.*\);", output), ["s"])
        self.assertTrue((self.folder / "a.o").exists())

    def test_a_vector_subscript_is_refused(self) -> None:
        text = "integer m(3, 3), v(2)\n!$acc update self(m(v, :)) if_present\nend\n"
        output = self.refusal("acc-gfortran", "a.f90", text)
        self.assertRegex(output, "(?s)a.f90:2:.*vector subscript")

    def test_register_variables_with_and_without_a_type(self) -> None:
        text = """int f(a, n) register int* a; register n; {
              register i;
            #pragma acc parallel loop copy(a[0:n]) firstprivate(n)
              for (i = 0; i < n; i++) a[i] = 0;
              return a[1];
            }
            int main(void) { int a[2] = {1, 1}; return f(a, 2); }
            """
        self.build_and_run("acc-gcc", "-std=c89", self.write("a.c", text))

    def test_foreign_fortran(self) -> None:
        for name, text in FOREIGN.items():
            with self.subTest(name):
                self.build_and_run("acc-gfortran", self.write("a.F90", text))

    def test_a_target_pragma_defines_its_macros(self) -> None:
        text = """#pragma GCC push_options
            #pragma GCC target("sse4.2")
            #ifndef __SSE4_1__
            #error
            #endif
            #pragma GCC pop_options
            #ifdef __SSE4_1__
            #error
            #endif
            #include "body.h"
            """
        self.write("src/body.h", C_PROGRAM)
        self.build_and_run("acc-gcc", self.write("src/a.c", text))

    def test_fortran_dependencies_name_the_real_files(self) -> None:
        self.write("src/body.fi", "!$acc wait\n")
        text = "module m\ncontains\nsubroutine s\ninclude 'body.fi'\nend subroutine\nend\n"
        self.call("acc-gfortran", "-c", "-MD", self.write("src/a.F90", text))
        targets, _, files = (self.folder / "a.d").read_text().partition(":")
        self.assertCountEqual(targets.split(), ["a.o", "m.mod"])
        self.assertLessEqual({"src/a.F90", "src/body.fi"}, set(files.split()))
        self.assertNotIn("/proc", files)

    def test_an_attach_that_ends_a_loop_stays_in_it(self) -> None:
        text = """      include 'openacc_lib.h'
      type holder
        integer, pointer :: p(:)
      end type
      type(holder) h(2)
      allocate(h(1)%p(1), h(2)%p(1), source=1)
      call acc_copyin(h)
      do 10 i = 1, 2
        call acc_copyin(h(i)%p)
   10   call acc_ attach(h(i)%p)
      h(1)%p = 0
!$acc serial present(h) copyout(n)
      n = h(1)%p(1)
!$acc end serial
      if (n /= 1 .or. .not. acc_ is_present (h(2)%p)) stop 1
      end
"""
        self.build_and_run("acc-gfortran", "-std=legacy", self.write("a.f", text))

    def test_rewritten_calls_draw_no_warnings(self) -> None:
        options = ["-std=f2018", "-Wall", "-Wextra", "-pedantic", f"-I{WORKSPACE}"]
        self.build_and_run("acc-gfortran", *options, str(SECTIONS / "calls.F90"))

    def test_lowered_items_draw_no_warnings(self) -> None:
        options = [
            "-c",
            "-Wall",
            "-Wextra",
            "-pedantic",
            f"-I{WORKSPACE}",
            str(SECTIONS / "items.F90"),
        ]
        plain = self.call("acc-gfortran", "--acc-no-lowering", *options)
        warning = r"(?m)^(?:Warning|.*: note|.*: warning): .*"
        self.assertLessEqual(
            set(re.findall(warning, self.call("acc-gfortran", *options))),
            set(re.findall(warning, plain)),
        )

    def test_what_gfortran_compiles_keeps_its_meaning(self) -> None:
        for name, (options, text) in KEPT.items():
            with self.subTest(name):
                self.build_and_run("acc-gfortran", *options, self.write("a.f90", text))

    def test_a_declared_global_without_offloading(self) -> None:
        text = "int g;\n#pragma acc declare create(g)\n"
        text += "int main(void) {\n#pragma acc update device(g)\n}\n"
        self.build_and_run("acc-gcc", self.write("a.c", text))

    def test_other_sources_compile_as_without_the_wrapper(self) -> None:
        for wrapper, name, _, text in PROGRAMS:
            with self.subTest(name):
                self.write(name, re.sub(r"(?m)^.*(acc|  \[1:1).*$", "", text))
                command = [wrapper, "-S", "-o-", name]
                self.assertEqual(self.call(*command), self.call(*command, "--acc-no-lowering"))


if __name__ == "__main__":
    unittest.main()
