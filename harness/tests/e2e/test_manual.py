"""The generated man page and completions, in the programs that read them."""

import os
import pty
import re
import select
import subprocess

import support

GENERATED = support.BUILD / "packaging"

BASH = """
source "$1"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_confcheck confcheck "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""

# zsh completes only in its line editor. Control-X shows the line and leaves.
ZSHRC = """
fpath=($GENERATED $fpath)
autoload compinit && compinit -u -D
show() { print -r -- "<<$BUFFER>>"; exit }
zle -N show && bindkey -e && bindkey '^X^X' show
PS1='ready> '
"""

COMPLETED = {
    "ru": "run",
    "run --keep-f": "--keep-fixture",
    "list os-s": "os-sandbox",
    "recipe resolve m": "moving",
    "run my-m": "my-matrix.yaml",
    "run demo --out my": "my-folder",
    "run demo --config my-m": "my-matrix.yaml",
    "run demo --env CONFCHECK_EXAMP": "CONFCHECK_EXAMPLE",
    "run demo -- sha256su": "sha256sum",
    "run demo -- server my-m": "my-matrix.yaml",
}


class Manual(support.TestCase):
    def setUp(self):
        super().setUp()
        self.write("my-matrix.yaml", "")
        os.mkdir("my-folder")

    def read_until(self, terminal, pattern):
        seen = b""
        while not (match := re.search(pattern, seen)):
            self.assertTrue(select.select([terminal], [], [], support.TIME_LIMIT)[0], seen)
            seen += os.read(terminal, 4096)
        return match

    def zsh_line(self, typed):
        env = {"ZDOTDIR": self.cwd, "GENERATED": GENERATED, "CONFCHECK_EXAMPLE": 1, "TERM": "xterm"}
        terminal, inner = pty.openpty()
        self.addCleanup(os.close, terminal)
        streams = {"stdin": inner, "stdout": inner, "stderr": inner, "start_new_session": True}
        argv = [support.program("zsh"), "-d", "-i"]
        with subprocess.Popen(argv, env=self.environment(env), **streams) as shell:
            os.close(inner)
            try:
                self.read_until(terminal, b"ready> ")
                os.write(terminal, f"{typed}\t\x18\x18".encode())
                return self.read_until(terminal, b"<<(.*)>>")[1].decode()
            finally:
                shell.kill()

    def test_man_page_shows_every_command_and_option(self):
        env = {"MANWIDTH": 200, "LC_ALL": "C.UTF-8"}
        page = self.command(
            support.program("man"), "--warnings", "-l", GENERATED / "confcheck.1", env=env
        )
        self.assertEqual(page.stderr, "")
        overview = self.confcheck("--help").stdout.split("Commands:")[1].split("\n\n")[0]
        commands = re.findall(r"^  (\w+)", overview, re.MULTILINE)
        self.assertIn("run", commands)
        for command in commands:
            for line in self.confcheck(command, "--help").stdout.splitlines():
                words = line.removeprefix("Usage:").removeprefix("Options:").split()
                self.assertIn(" ".join(words), " ".join(page.stdout.split()))

    def test_help_marks_repeatable_options_and_has_no_empty_heading(self):
        marked = re.findall(r"(--\S+) .*\(repeatable\)", self.confcheck("run", "--help").stdout)
        self.assertEqual(marked, ["--only", "--env"])
        self.assertNotIn("Options:", self.confcheck("recipe", "--help").stdout)

    def test_bash_completes(self):
        shell = [support.program("bash"), "-c", BASH, "bash", GENERATED / "confcheck.bash"]
        for typed, word in COMPLETED.items():
            with self.subTest(typed):
                env = {"CONFCHECK_EXAMPLE": 1}
                result = self.command(*shell, "confcheck", *typed.split(), env=env)
                self.assertEqual(set(result.stdout.split()), {word})

    def test_zsh_completes(self):
        support.program("zsh")
        self.write(".zshrc", ZSHRC)
        for typed, word in COMPLETED.items():
            with self.subTest(typed):
                line = self.zsh_line(f"confcheck {typed}")
                self.assertEqual(line.split()[-1].rstrip("/"), word)


if __name__ == "__main__":
    support.main()
