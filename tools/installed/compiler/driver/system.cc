#include "tools/installed/compiler/driver/system.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"

namespace libacc::driver {
namespace {

struct Closer {
  void operator()(FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<FILE, Closer>;

absl::Status Failure(const std::string& what, int error = errno) {
  return absl::InternalError(
      absl::StrCat("cannot ", what, ": ", std::strerror(error)));
}

absl::StatusOr<std::string> ReadAll(FILE* file, const std::string& name) {
  std::string text;
  char buffer[1 << 16];
  while (const size_t count = std::fread(buffer, 1, sizeof(buffer), file)) {
    text.append(buffer, count);
  }
  if (std::ferror(file)) return Failure("read " + name);
  return text;
}

absl::Status WriteAll(FILE* file, const std::string& name,
                      std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), file);
  if (std::fflush(file) != 0 || std::ferror(file)) {
    return Failure("write " + name);
  }
  return absl::OkStatus();
}

// Unlike a pipe it never fills, and unlike a named file it can't be left over.
absl::StatusOr<File> OpenMemoryFile() {
  File file(fdopen(memfd_create("libacc", MFD_CLOEXEC), "w+"));
  if (!file) return Failure("create a file in memory");
  return file;
}

std::vector<char*> ToArgv(const Words& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) {
    argv.push_back(const_cast<char*>(word.c_str()));
  }
  argv.push_back(nullptr);
  return argv;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  if (path == "-") return ReadAll(stdin, "standard input");
  const File file(std::fopen(path.c_str(), "r"));
  if (!file) return Failure("open " + path);
  return ReadAll(file.get(), path);
}

absl::Status WriteFile(const std::string& path, std::string_view text) {
  if (path == "-") return WriteAll(stdout, "standard output", text);
  const File file(std::fopen(path.c_str(), "w"));
  if (!file) return Failure("create " + path);
  return WriteAll(file.get(), path, text);
}

int Outcome::Replay() const {
  WriteAll(stderr, "standard error", errors).IgnoreError();
  const bool written = WriteFile("-", output).ok();
  return exit_code == 0 && !written ? EXIT_FAILURE : exit_code;
}

absl::StatusOr<Outcome> Run(const Words& command) {
  ASSIGN_OR_RETURN(const File output, OpenMemoryFile());
  ASSIGN_OR_RETURN(const File errors, OpenMemoryFile());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()),
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors.get()),
                                   STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &actions, nullptr,
                                 ToArgv(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return Failure("run " + command[0], error);
  int status = 0;
  if (waitpid(child, &status, 0) < 0) return Failure("wait for " + command[0]);

  Outcome outcome;
  std::rewind(output.get());
  std::rewind(errors.get());
  ASSIGN_OR_RETURN(outcome.output, ReadAll(output.get(), "a command's output"));
  ASSIGN_OR_RETURN(outcome.errors, ReadAll(errors.get(), "a command's output"));
  outcome.exit_code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) {
    outcome.exit_code = 128 + WTERMSIG(status);
    absl::StrAppend(&outcome.errors, command[0], ": ",
                    strsignal(WTERMSIG(status)), "\n");
  }
  return outcome;
}

absl::Status Become(const Words& command) {
  execvp(command[0].c_str(), ToArgv(command).data());
  return Failure("run " + command[0]);
}

absl::StatusOr<std::string> MakeFileInMemory(std::string_view text) {
  ASSIGN_OR_RETURN(const File file, OpenMemoryFile());
  RETURN_IF_ERROR(WriteAll(file.get(), "a file in memory", text));
  // The copy stays open across exec. It avoids make's jobserver descriptors,
  // which are closed for most commands but still named in MAKEFLAGS.
  constexpr int kLowestDescriptor = 100;
  const int descriptor = fcntl(fileno(file.get()), F_DUPFD, kLowestDescriptor);
  if (descriptor < 0) return Failure("keep a file in memory");
  return absl::StrCat("/proc/self/fd/", descriptor);
}

std::string Setting(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

void Append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace libacc::driver
