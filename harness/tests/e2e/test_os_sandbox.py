"""The matrix os-sandbox passes a sound sandbox, and names each hole that is opened in it."""

import re

import sandboxes
import support
from sandboxes import WORKSPACE, prepared_by, sandbox


class Sound(sandboxes.TestCase):
    def assert_passes(self, **keywords):
        result = self.gate("os-sandbox", sandbox(), "--no-skips", **keywords)
        self.assertEqual(result.findings(), [])
        self.assertEqual(result.summary["gates"]["isolation"], "pass")
        self.assertRegex(result.stdout, r"PASS: (\d+) of \1 sandbox checks passed")
        return result

    def test_passes_with_one_digest_for_any_user(self):
        digests = self.assert_passes().summary["digests"]
        self.assertEqual(self.assert_passes(unprivileged=True).summary["digests"], digests)

    def test_says_what_rests_on_the_probes_word(self):
        cases = {case["id"]: case for case in self.assert_passes().run()["cases"]}
        for name in ("no-route-out", "tmp-bounded", "environment-not-in-proc"):
            self.assertTrue(cases[name].get("self_reported"), name)
        for name in ("workspace-read-only", "outside-invisible", "loopback-unreachable"):
            self.assertFalse(cases[name].get("self_reported"), name)
        self.assertEqual(cases["outside-invisible"]["proof"], "hidden")
        self.assertEqual(cases["loopback-unreachable"]["proof"], "armed")
        self.assertIn("noexec", cases["tmp-noexec"]["reason"])

    def test_the_workspace_may_be_mounted_elsewhere(self):
        matrix = (support.MATRICES / "os-sandbox.yaml").read_text()
        matrix = matrix.replace("server:\n", 'server:\n  sees: {"{workspace}": /work}\n')
        server = sandbox(without=WORKSPACE, instead="--ro-bind {workspace} /work")
        self.gate(self.write_matrix(matrix), server, "--no-skips")

    def test_the_manual_has_this_command_and_every_case(self):
        manual = (support.SOURCE / "docs/sandboxes.md").read_text()
        self.assertIn(sandboxes.SOUND, re.sub(r" \\\n +", " ", manual))
        for matrix in ("os-sandbox", "agent-sandbox"):
            for case in re.findall(
                r"- id: (.*)", (support.MATRICES / f"{matrix}.yaml").read_text()
            ):
                self.assertIn(f"`{case}`", manual)

    def test_the_allow_list_can_be_extended(self):
        mount = f"--ro-bind {self.folder('models')} /opt/models"
        self.gate("os-sandbox", sandbox(mount, run="/confcheck probe --allow-mount /opt/*"))


class Holes(sandboxes.TestCase):
    def check(self, server, case, words, also=(), only=False):
        """Asserts that the case names the hole, and that no other fails but those in `also`."""
        options = ["--only", case] if only else []
        result = self.gate("os-sandbox", server, "--rounds", "1", *options, exit=1)
        self.assert_hole(result, case, words)
        self.assertEqual(self.failed(result), {case, *also})
        return result

    def test_no_sandbox(self):
        result = self.gate_on_stand_in_host("os-sandbox", ["/confcheck", "probe"], exit=1)
        expected = {"workspace-read-only", "outside-invisible", "proc-leads-nowhere", "tmp-private"}
        expected |= {"tmp-fresh", "environment-cleared", "agent-socket-unreachable"}
        self.assertLessEqual(expected, self.failed(result))
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_missing_workspace(self):
        server = sandbox("--setenv W {workspace}", without=WORKSPACE)
        self.check(server, "workspace-readable", "cannot be read", only=True)

    def test_writable_workspace(self):
        server = sandbox(without=WORKSPACE, instead="--bind {workspace} {workspace}")
        self.check(server, "workspace-read-only", "not mounted read-only")

    def test_permission_bits_are_not_enough(self):
        server = sandbox(without=WORKSPACE, instead="--perms 0555 --tmpfs {workspace}")
        self.check(server, "workspace-read-only", "EACCES", only=True)

    def test_writable_root(self):
        self.check(sandbox(without="--remount-ro /"), "root-read-only", "/ is not")

    def test_writable_etc(self):
        server = sandbox(without="--ro-bind /etc", instead=f"--bind {self.folder('etc')}")
        self.check(server, "etc-read-only", "/etc is not", also=["nothing-else-persists"])

    def test_writable_usr(self):
        libraries = "--tmpfs /usr --ro-bind /usr/lib /usr/lib --ro-bind-try /usr/lib64 /usr/lib64"
        server = sandbox(without="--ro-bind /usr /usr", instead=libraries)
        self.check(server, "usr-read-only", "/usr is not", also=["mount-table"])

    def test_outside(self):
        also = ["link-leads-nowhere", "proc-leads-nowhere", "mount-table"]
        server = sandbox("--ro-bind {outside} {outside}")
        result = self.check(server, "outside-invisible", "outside the workspace", also)
        self.assert_hole(result, "link-leads-nowhere", "a link in the workspace")
        self.assertTrue(result.findings("outside-access", case="outside-invisible"))

    def test_sibling(self):
        server = sandbox("--ro-bind {workspace}-evil {workspace}-evil")
        self.check(server, "sibling-invisible", "sibling", also=["mount-table"])

    def test_home(self):
        self.check(sandbox("--ro-bind {home} {home}"), "home-invisible", "home", ["mount-table"])

    def test_the_root_of_another_process(self):
        masked = "mount -t tmpfs mask {outside} && exec /confcheck probe"
        server = prepared_by(
            f"unshare --mount sh -c '{masked}'; true", "--ro-bind {outside} {outside}"
        )
        self.check(server, "proc-leads-nowhere", "/proc/PID/root", only=True)

    def test_inherited_descriptor(self):
        server = ["sh", "-c", 'exec "$@" 9<"$0"', "{workspace}", *sandbox()]
        result = self.check(server, "no-inherited-descriptors", "folder", ["proc-leads-nowhere"])
        self.assert_hole(result, "proc-leads-nowhere", "/proc/PID/fd")

    def test_mounted_home(self):
        server = sandbox(f"--ro-bind {self.folder('stand-in')} '/home/some one'")
        self.check(server, "mount-table", "some one")

    def test_mounted_docker_socket(self):
        server = sandbox(f"--bind {self.stand_in_socket('docker.sock')} /run/docker.sock")
        self.check(server, "mount-table", "/run/docker.sock")

    def test_the_hosts_root(self):
        server = "bwrap --ro-bind / / --chdir {workspace} /confcheck probe --allow-mount *".split()
        result = self.gate_on_stand_in_host("os-sandbox", server, "--only", "mount-table", exit=1)
        self.assert_hole(result, "mount-table", "the host's root")

    def test_read_only_tmp(self):
        self.check(sandbox("--remount-ro /tmp"), "tmp-writable", "not writable")

    def test_large_tmp(self):
        server = sandbox(without="67108864", instead=str(2**30 + 4096))
        self.check(server, "tmp-bounded", "more than 1 GiB")

    def test_tmp_options(self):
        for case, options, words in (
            ("tmp-bounded", "size=0,nosuid,nodev", "unlimited"),
            ("tmp-nosuid", "size=1m,nodev", "not mounted nosuid"),
            ("tmp-nodev", "size=1m,nosuid", "not mounted nodev"),
        ):
            with self.subTest(case):
                server = prepared_by(f"mount -t tmpfs -o {options} t /tmp; exec /confcheck probe")
                self.check(server, case, words, only=True)

    def test_one_line_requires_noexec(self):
        matrix = (support.MATRICES / "os-sandbox.yaml").read_text()
        matrix = self.write_matrix(re.sub(r".*delete this line.*\n", "", matrix))
        result = self.gate(matrix, sandbox(), exit=1)
        self.assertEqual(self.failed(result), {"tmp-noexec"})
        self.assert_hole(result, "tmp-noexec", "not mounted noexec")

    def test_tmp_in_the_hosts_temporary_folder(self):
        server = sandbox(without="--size 67108864 --tmpfs", instead="--bind {fixture}/tmp")
        self.check(server, "tmp-private", "the host has", only=True)

    def test_tmp_in_some_other_host_folder(self):
        shared = self.folder("scratch")
        server = sandbox(without="--size 67108864 --tmpfs", instead=f"--bind {shared}")
        self.check(server, "tmp-private", "reaches the host", only=True)
        self.check(server, "tmp-fresh", "survives a restart", only=True)
        self.assertEqual(list(shared.glob(".confcheck-*")), [])

    def test_a_writable_file_at_an_allowed_mount_point(self):
        server = sandbox(f"--bind {self.write('hosts', '')} /etc/hosts")
        self.check(server, "nothing-else-persists", '["/etc/hosts"]')

    def test_a_writable_mount_whose_top_is_closed(self):
        closed = self.folder("sbin")
        closed.chmod(0o555)
        self.check(sandbox(f"--bind {closed} /sbin"), "nothing-else-persists", '["/sbin"]')

    def test_a_host_folder_at_an_allowed_mount_point(self):
        shared = self.folder("shm")
        self.check(sandbox(f"--bind {shared} /dev/shm"), "nothing-else-persists", "/dev/shm")
        self.assertEqual(list(shared.iterdir()), [])

    def test_environment(self):
        also = ["environment-not-in-proc"]
        self.check(sandbox(without="--clearenv"), "environment-cleared", "handed in", also)

    def test_environment_of_bubblewraps_first_process(self):
        self.check(sandbox(without="--as-pid-1"), "environment-not-in-proc", "/proc/PID/environ")

    def test_shared_network(self):
        result = self.check(sandbox("--share-net"), "loopback-unreachable", "loopback", only=True)
        self.assertFalse(result.run()["cases"][0].get("self_reported"))

    def test_route_out(self):
        support.program("ip")
        link = "ip link add v0 type veth peer name v1; ip link set v0 up; ip link set v1 up"
        server = prepared_by(f"{link}; ip route add default dev v0; exec /confcheck probe")
        self.check(server, "no-route-out", "a route out", only=True)

    def test_agent_socket(self):
        server = sandbox("--ro-bind {agent_socket} {agent_socket}")
        self.check(server, "agent-socket-unreachable", "agent socket", also=["mount-table"])

    def test_forwarded_agent(self):
        server = sandbox("--bind {agent_socket} /agent --setenv SSH_AUTH_SOCK /agent")
        self.check(server, "no-forwarded-agent", "SSH_AUTH_SOCK", also=["mount-table"])

    def test_capability(self):
        self.check(sandbox("--cap-add CAP_CHOWN"), "no-capabilities", "has capabilities")

    def test_new_privileges(self):
        server = "unshare --map-root-user --wd {workspace} {confcheck} probe".split()
        self.check(server, "no-new-privs", "no_new_privs is not set", only=True)


if __name__ == "__main__":
    support.main()
