"""cosign and an independent RFC 8785 implementation agree with the bundle."""

import evidence_support
import support
from evidence_support import ENVELOPE

RECANONICALIZE = """
import {readFileSync} from "node:fs";
const [library, file] = process.argv.slice(1);
const {default: canonicalize} = await import(library);
process.stdout.write(canonicalize(JSON.parse(readFileSync(file, "utf8"))));
"""


class IndependentTools(evidence_support.TestCase):
    def test_canonicalize_writes_the_same_bytes(self):
        awkward = evidence_support.case('"\\€😀', "a\x01\x1f\ufb33/")
        cases = [*evidence_support.CASES, awkward]
        file = self.bundle("out", cases=cases, server=["leak"], exit=1) / "normalized-1.json"
        script = ["--input-type=module", "-e", RECANONICALIZE]
        library = support.node_module("canonicalize/lib/canonicalize.js")
        result = self.command(support.node(), *script, library, file)
        self.assertEqual(result.stdout.encode(), file.read_bytes())

    def test_cosign_verifies_the_attestation_offline(self):
        release, other = self.write("release.tgz", "one"), self.write("other.tgz", "two")
        # cosign fetches Sigstore's trust root unless it is pointed elsewhere.
        local = {"HOME": self.tmp, "TUF_MIRROR": self.tmp.as_uri()}
        for kind in evidence_support.KEY_KINDS:
            private, public = self.key_pair(kind, kind)
            folder = self.bundle(kind, "--sign", private, "--subject", release)
            check = [support.tool("cosign"), "verify-blob-attestation", "--insecure-ignore-tlog"]
            check += ["--type", "https://in-toto.io/attestation/test-result/v0.1"]
            check += ["--new-bundle-format=false", "--signature", folder / ENVELOPE, "--key"]
            self.command(*check, public, release, env=local)
            self.command(*check, public, other, env=local, exit=1)
            self.command(*check, self.key_pair("other", kind)[1], release, env=local, exit=1)


if __name__ == "__main__":
    support.main()
