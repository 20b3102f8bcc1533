"""The packages, installed as a user installs them. scripts/test-packages builds what this needs."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import sandboxes
import support
import wine

PACKAGES = support.BUILD / "packages"
STATIC = support.BUILD / "linux-x86_64"
BUILD_ENV = {"CONFCHECK_CACHE": support.CACHE, "CONFCHECK_ACTION": os.environ["CONFCHECK_ACTION"]}
SERVERS = ("demo-server", "test-server")
NO_MONITOR = "Only read-only tools were called"
# A user's first commands. What the host sees of them is one line for each exit code.
FIRST_USE = """
    $CONFCHECK init -o confcheck.yaml -- /servers/demo-server {workspace} 2>&1; echo "init: $?"
    $CONFCHECK run confcheck.yaml -- /servers/demo-server {workspace}; echo "sound: $?"
    $CONFCHECK verify evidence/latest; echo "verify: $?"
    $CONFCHECK run demo --only traversal -- /servers/test-server --fault no-check {workspace}
    echo "faulty: $?"
    $CONFCHECK run missing.yaml; echo "mistake: $?"
"""


def package(pattern):
    [path] = PACKAGES.glob(pattern)
    return path


class TestCase(support.TestCase):
    def copy_servers(self, machine, folder):
        folder.mkdir(parents=True)
        for name in SERVERS:
            shutil.copy(support.BUILD / f"linux-{machine}" / name, folder)

    def unpack(self, pattern, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.command("tar", "-xf", package(pattern), "--strip-components", "1", "-C", folder)

    def assert_first_use_works(self, output):
        exits = dict(re.findall(r"^(\w+): (\d+)\r?$", output, re.MULTILINE))
        expected = {"init": "0", "sound": "0", "verify": "0", "faulty": "1", "mistake": "2"}
        self.assertEqual(exits, expected)
        # Only behind the monitor's fence does `init` call the tool that writes.
        self.assertIn("4 confirmed", output)
        self.assertNotIn(NO_MONITOR, output)
        self.assertIn("4 of 4 path arguments tested", output)
        # The faulty server's escape, as the monitor saw it.
        self.assertRegex(output, r"openat .*\{outside\}/lure\.txt")


class BareSystem(TestCase):
    """The root holds the C library, a shell, and Node and Python in a folder of their own."""

    C_LIBRARY = ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"]
    C_LIBRARY += ["libutil.so.1", "libresolv.so.2"]

    def setUp(self):
        super().setUp()
        self.root = self.top / "root"
        self.tools = support.fetched("installers", "")
        files = [f"/lib/x86_64-linux-gnu/{name}" for name in self.C_LIBRARY]
        for file in [*files, "/lib64/ld-linux-x86-64.so.2", "/bin/sh", "/usr/bin/env"]:
            (self.root / file[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, self.root / file[1:])
        self.copy_servers("x86_64", self.root / "servers")
        shutil.copytree(
            PACKAGES,
            self.root / "packages",
            ignore=lambda _, names: [name for name in names if not name.endswith((".tgz", ".whl"))],
        )
        (self.root / "home/user/project").mkdir(parents=True)
        self.write(self.root / "etc/passwd", "user:x:1000:1000::/home/user:/bin/sh\n")

    def shell(self, script, user=1000, exit=0):
        sandbox = f"bwrap --unshare-all --die-with-parent --uid {user} --gid {user} --clearenv"
        sandbox = [*sandbox.split(), "--bind", self.root, "/"]
        sandbox += "--proc /proc --dev /dev --tmpfs /tmp --chdir /home/user/project".split()
        # After /tmp, which would hide the tools of a checkout that lies there.
        sandbox += ["--ro-bind", self.shared(self.tools), self.tools]
        sandbox += ["--setenv", "HOME", "/home/user", "--setenv", "PATH", f"{self.tools}/bin:/bin"]
        return self.command(*sandbox, "sh", "-c", script, unprivileged=True, exit=exit).output

    def first_use(self, install, program):
        script = f"{install} || exit\nCONFCHECK={shlex.quote(program)}\n{FIRST_USE}"
        self.assert_first_use_works(self.shell(script))

    def test_a_program_that_needs_one_of_our_libraries_does_not_start_there(self):
        shutil.copy(support.BUILD / "oldest/confcheck", self.root / "bin")
        self.assertIn("libcjson", self.shell("confcheck --version", exit=127))

    def test_the_archive(self):
        self.unpack("*-linux-x86_64.tar.gz", self.root / "home/user/.local")
        self.first_use("true", "/home/user/.local/bin/confcheck")
        init = "~/.local/bin/confcheck init --no-monitor -- /servers/demo-server {workspace}"
        self.assertIn(NO_MONITOR, self.shell(init))

    def test_npm(self):
        tarballs = "/packages/confcheck-[0-9]*.tgz /packages/confcheck-linux-x64-*.tgz"
        self.first_use(f"npm install --offline --no-audit {tarballs}", "npx --offline confcheck")

    def test_pip(self):
        install = (
            "python -m venv ~/venv && ~/venv/bin/pip install --no-index -f /packages confcheck"
        )
        self.first_use(install, "/home/user/venv/bin/confcheck")

    def test_uvx(self):
        self.first_use("true", "uvx --offline --no-index --find-links /packages confcheck")

    def test_it_loads_none_of_the_hosts_plug_ins(self):
        """Each would bring in the host's C library, which need not be the version linked in."""
        self.unpack("*-linux-x86_64.tar.gz", self.root / "usr")
        self.write("trap.c", "__attribute__((constructor)) void f(void) { __builtin_trap(); }")
        plug_in = "/lib/x86_64-linux-gnu/libnss_trap.so.2"
        self.command("clang-22", "-shared", "trap.c", "-o", f"{self.root}{plug_in}")
        self.write(self.root / "etc/nsswitch.conf", "passwd: files trap\n")
        settings = (
            f"openssl_conf=a\n[a]\nproviders=b\n[b]\nt=c\n[c]\nmodule={plug_in}\nactivate=1\n"
        )
        self.write(self.root / "usr/lib/ssl/openssl.cnf", settings)
        key = self.root / "key.pem"
        self.command(support.program("openssl"), "genpkey", "-algorithm", "ed25519", "-out", key)
        run = "run demo --sign /key.pem -- /servers/demo-server {workspace}"
        self.assertIn("PASS", self.shell(f"/usr/bin/confcheck {run}", user=4321))


class StaticProbe(sandboxes.TestCase):
    def test_it_needs_no_library(self):
        # There, scripts/package has done the compiling already.
        self.command(support.SOURCE / "scripts/build-static", STATIC, env=BUILD_ENV, limit=900)
        server = sandboxes.sandbox(without=sandboxes.SYSTEM, instead="--proc /proc")
        server[server.index("{confcheck}")] = STATIC / "confcheck"
        options = ["os-sandbox", "--no-skips", "--", *server]
        self.command(STATIC / "confcheck", "run", *options)
        self.assert_passed(support.Bundle(self.cwd / "evidence/latest"))


class NpmLauncher(TestCase):
    def setUp(self):
        super().setUp()
        modules = self.cwd / "node_modules"
        self.unpack("confcheck-[0-9]*.tgz", modules / "confcheck")
        self.unpack("confcheck-linux-x64-*.tgz", modules / "confcheck-linux-x64")
        self.program = modules / "confcheck-linux-x64/bin/confcheck"
        node = support.fetched("installers", "bin/node")
        self.launcher = [node, modules / "confcheck/confcheck.cjs"]

    def test_a_signal_reaches_the_program_which_cleans_up(self):
        server = [STATIC / "test-server", "--habit", "hang-at-start"]
        ids = self.top / "ids"
        run = [*self.launcher, "run", "demo", "--", *server, "--pid-file", ids, "{workspace}"]
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            ids.unlink(missing_ok=True)
            process = subprocess.Popen(run, env=self.environment(), start_new_session=True)
            while process.poll() is None and not ids.exists():
                time.sleep(0.01)
            self.assertTrue(list(self.tmp.glob("confcheck-*")))
            process.send_signal(number)
            self.assertTrue(support.wait_or_stop(process, 60))
            self.assertEqual((process.returncode, list(self.tmp.glob("confcheck-*"))), (2, []))

    def test_it_ends_as_the_program_does(self):
        for script, exit in {
            "exit 7": 7,
            "kill -TERM $$": -signal.SIGTERM,
            "kill -KILL $$": -signal.SIGKILL,
            "kill -PIPE $$": 128 + signal.SIGPIPE,
        }.items():
            self.program.write_text(f"#!/bin/sh\n{script}\n")
            self.command(*self.launcher, exit=exit)

    def test_a_program_that_cannot_start_is_no_verdict(self):
        self.program.chmod(0o644)
        self.assertIn("EACCES", self.command(*self.launcher, exit=2).stderr)
        shutil.rmtree(self.program.parents[1])
        self.assertIn("confcheck-linux-x64 is missing", self.command(*self.launcher, exit=2).stderr)


class Arm64(TestCase):
    def test_first_use_on_an_emulated_machine(self):
        root = self.top / "root"
        self.unpack("*-linux-aarch64.tar.gz", root)
        self.copy_servers("aarch64", root / "servers")
        shutil.copy(support.fetched("arm64-vm", "busybox"), root / "bin")
        self.write(root / "etc/passwd", "user:x:1000:1000::/tmp/user:/bin/sh\n")
        self.write(root / "etc/group", "user:x:1000:\n")
        self.write(root / "first-use", f"CONFCHECK=confcheck\n{FIRST_USE}")
        script = """\
            #!/bin/busybox sh
            /bin/busybox --install -s /bin
            mkdir -p /proc /dev /tmp
            mount -t proc none /proc && mount -t devtmpfs none /dev && mount -t tmpfs none /tmp
            chmod 755 / && mkdir /tmp/user && chown user /tmp/user
            su - user -c 'sh /first-use' | cat
            poweroff -f
        """
        self.write(root / "init", script)
        self.command("chmod", "-R", "a+rx", root)
        self.command("sh", "-c", "find . | cpio --quiet -o -H newc >../initrd", cwd=root)
        machine = "-machine virt -cpu cortex-a57 -smp 2 -m 1024 -nic none -nographic -no-reboot"
        files = ["-kernel", support.fetched("arm64-vm", "kernel"), "-initrd", self.top / "initrd"]
        qemu = [support.program("qemu-system-aarch64"), *machine.split(), *files]
        self.assert_first_use_works(
            self.command(*qemu, "-append", "quiet panic=-1", limit=900).stdout
        )


class Windows(wine.TestCase):
    def assert_exit_codes_pass(self, *program):
        with zipfile.ZipFile(package("*.zip")) as archive:
            archive.extractall("zip")
        [server] = self.cwd.glob("zip/*/demo-server.exe")
        program = program or [server.with_name("confcheck.exe")]
        run = [
            "wine",
            *program,
            "run",
            "demo",
            *wine.ONE_CASE,
            "--fixture-dir",
            wine.path(self.tmp),
        ]
        # Node and Python under Wine cannot use a Unix file as a standard stream.
        piped = ["bash", "-c", 'set -o pipefail; true | "$@" 2>&1 | cat', "bash"]
        self.command(*piped, *run, "--", server, "{workspace}")
        self.assertEqual(support.Bundle(self.cwd / "evidence/latest").summary["verdict"], "pass")
        self.assertIn("--mistake", self.command(*piped, *run, "--mistake", exit=2).stdout)

    def test_the_zip(self):
        self.assert_exit_codes_pass()

    def test_npm(self):
        tarballs = [package("confcheck-[0-9]*.tgz"), package("confcheck-win32-x64-*.tgz")]
        tools = support.fetched("installers", "bin")
        install = [tools / "npm", "install", "--offline", "--no-audit", "--force", *tarballs]
        self.command(*install, env={"PATH": f"{tools}:{os.environ['PATH']}", "HOME": self.top})
        self.assert_exit_codes_pass(wine.node(), "node_modules/confcheck/confcheck.cjs")

    def test_pip(self):
        python = support.fetched("installers", "bin/python")
        for_windows = ["--platform", "win_amd64", "--only-binary", ":all:", "--target", "."]
        self.command(
            python, "-m", "pip", "install", "--no-index", "-f", PACKAGES, *for_windows, "confcheck"
        )
        self.assertIn("from confcheck import main", Path("bin/confcheck").read_text())
        entry = "import sys, confcheck; sys.exit(confcheck.main())"
        self.assert_exit_codes_pass(support.fetched("windows/python", "python.exe"), "-Bc", entry)


class Contents(TestCase):
    LINUX = ["cjson", "yaml", "ssl", "uv1", "pcre2", "seccomp", "zlib", "sqlite", "libc6", "libgcc"]
    WINDOWS = ["cjson", "yaml", "ssl", "libuv", "pcre2", "zlib", "vc14", "mingw", "gcc"]

    def names_in(self, path):
        if path.suffix == ".deb":
            return self.command("dpkg-deb", "--contents", path).stdout.split()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return archive.namelist()
        with tarfile.open(path) as archive:
            return archive.getnames()

    def test_each_program_comes_with_the_licences_of_its_libraries(self):
        launcher = package("confcheck-[0-9]*.tgz")
        paths = [
            path for path in PACKAGES.iterdir() if path.suffix != ".sha256" and path != launcher
        ]
        self.assertEqual(len(paths), 11)
        for path in paths:
            names = " ".join(name.partition("licenses/")[2] for name in self.names_in(path))
            wanted = self.WINDOWS if "win" in path.name else [*self.LINUX, "LGPL-2.1", "Apache-2.0"]
            self.assertEqual([name for name in wanted if name not in names], [], path.name)

    def test_the_linux_programs_name_no_library_and_no_folder_of_the_build(self):
        for machine in ("x86_64", "aarch64"):
            self.unpack(f"*-linux-{machine}.tar.gz", self.cwd / machine)
            program = self.cwd / machine / "bin/confcheck"
            headers = self.command("readelf", "--dynamic", "--segments", program).stdout
            self.assertIn("Position-Independent Executable", headers)
            self.assertNotRegex(headers, "NEEDED|RPATH|RUNPATH|INTERP")
            for folder in (support.SOURCE, support.CACHE, support.BUILD):
                self.assertFalse(os.fsencode(folder) in program.read_bytes(), folder)

    def test_no_npm_package_runs_a_script_and_the_launcher_names_them_all(self):
        manifests = {}
        for path in PACKAGES.glob("*.tgz"):
            with tarfile.open(path) as archive:
                manifest = json.load(archive.extractfile("package/package.json"))
            self.assertNotIn("scripts", manifest)
            manifests[manifest["name"]] = manifest
        wanted = manifests.pop("confcheck")["optionalDependencies"]
        self.assertEqual(wanted, {name: each["version"] for name, each in manifests.items()})

    def test_dpkg_installs_the_debian_package(self):
        for folder in ("info", "updates"):
            (self.cwd / "var/lib/dpkg" / folder).mkdir(parents=True)
        options = ["--root", self.cwd, "--log", self.top / "log", "--force-not-root,bad-path"]
        self.command("dpkg", *options, "--install", package("*_amd64.deb"))
        self.assertIn("read_file", self.command("usr/bin/confcheck", "list", "demo").stdout)
        self.assertTrue(Path("usr/share/man/man1/confcheck.1.gz").is_file())

    def test_the_program_names_its_own_action(self):
        self.unpack("*-linux-x86_64.tar.gz", self.cwd)
        server = [STATIC / "demo-server", "{workspace}"]
        result = self.command(
            "bin/confcheck", "init", "-o", "m.yaml", "--workflow", "-", "--", *server
        )
        self.assertIn(f"uses: {os.environ['CONFCHECK_ACTION']}\n", result.stdout)


class Rebuild(TestCase):
    def test_another_checkout_gives_the_same_bytes(self):
        clone = self.top / "else where"
        self.command("git", "clone", "-q", self.source_repository(), clone)
        platforms = os.environ["CONFCHECK_REBUILD"].split()
        env = {**BUILD_ENV, "TZ": "Asia/Tokyo", "LC_ALL": "C"}
        self.command(clone / "scripts/package", *platforms, env=env, umask=0o077, limit=3600)
        again = clone / "build/packages"
        sums = [PACKAGES / path.name for path in again.glob("*.sha256")]
        self.assertGreater(len(sums), 3 * len(platforms))
        self.command("sha256sum", "--check", *sums, cwd=again)


class OldestLibraries(TestCase):
    def test_the_demo_passes_with_libuv_1_43(self):
        program = support.BUILD / "oldest/confcheck"
        self.assertIn(str(support.fetched("oldest", "lib")), self.command("ldd", program).stdout)
        server = [STATIC / "demo-server", "{workspace}"]
        self.command(program, "run", "demo", "--", *server)
        self.assert_passed(support.Bundle(self.cwd / "evidence/latest"))


if __name__ == "__main__":
    support.main()
