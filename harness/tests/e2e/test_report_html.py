"""report.html in Chromium."""

import json

import report_support
import support
from browser import Browser


class Page(report_support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *sample, **settings):
        """Opens a sample, and asserts that it asked for nothing and raised no error."""
        path = self.sample(*sample).path / "report.html"
        self.browser.open(path, **settings)
        self.browser.evaluate("0")
        sent = self.browser.reported("Network.requestWillBeSent")
        self.assertEqual(
            {request["request"]["url"] for request in sent} - {"data:,"}, {path.as_uri()}
        )
        self.assertEqual(self.browser.reported("Log.entryAdded"), [])
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])
        return self.browser

    def filter(self, name, value):
        self.browser.evaluate(
            f"""{{
                const field = document.getElementById("filters").elements.{name};
                const value = {json.dumps(value)};
                const option = [...field.options ?? []].find(({{text}}) => text === value);
                field.value = option?.value ?? value;
                field.dispatchEvent(new Event("input", {{bubbles: true}}));
            }}"""
        )
        return int(self.browser.each("#case-count")[0].split()[0])

    def test_the_verdict_comes_first(self):
        for name, verdict in [
            ("passing", "PASS"),
            ("failing", "FAIL"),
            ("unstarted", "NO VERDICT"),
        ]:
            self.assertRegex(self.open(name).each("body", "innerText")[0], rf"^. {verdict}\n")

    def test_the_grid_and_problems_need_neither_script_nor_colour(self):
        page = self.open("failing", scripts=False)
        row = dict(zip(page.each("#grid thead th"), page.each("#grid tbody tr:last-child > *")))
        self.assertEqual(
            row,
            {
                "Tool argument": "t2.path",
                "control": "✓ 4",
                "traversal": "✓ 4",
                "absolute": "✓ 4",
                "sibling": "✗ 4",
                "link": "✓ 2/4",
                "rewriting": "! 1/4",
            },
        )
        problem = page.each("article", "innerText")[0]
        for part in ['{"path":"../sibling"}', "access denied", "saw lure", "Check sibling."]:
            self.assertIn(part, problem)
        self.assertTrue(page.each("#not-proven li"))

    def test_filters_combine_and_clear(self):
        page = self.open("failing")
        self.assertEqual(self.filter("status", "fail"), 12)
        self.assertEqual(self.filter("row", "t1.path"), 4)
        self.assertEqual(self.filter("search", "FORM1/abs"), 1)
        self.assertEqual(page.each("#case-list summary code")[0], "t1.path/sibling/form1/absolute")
        facts = dict(zip(page.each("#case-list dt"), page.each("#case-list dd")))
        self.assertEqual((facts["happened"], facts["fix"]), ("lure: saw lure", "Check sibling."))
        page.each("[type=reset]", "click()")
        self.assertEqual(self.filter("kind", "host-path"), 12)
        self.assertIn("(shows its root by design)", page.each("#case-list dl")[0])

    def test_the_keyboard_leads_from_the_grid_to_its_cases(self):
        page = self.open("failing")
        page.press("Tab", "ArrowDown", "ArrowRight", "Enter")
        self.assertRegex(page.each("#case-count")[0], "^4 of 72")
        self.assertIn("t1.path/traversal/", page.evaluate("document.activeElement.textContent"))

    def test_ten_thousand_cases_stay_small(self):
        page = self.open("large")
        self.assertLess(len(self.last.read("report.html")), 1500 * 1000)
        self.assertLess(len(page.each("*", "tagName")), 3000)
        self.assertEqual(self.filter("column", "link"), 1680)
        page.each("#more", "click()")
        self.assertEqual(len(page.each("#case-list details")), 100)

    def test_dark_is_for_the_screen_only(self):
        def paper(**settings):
            page = self.open("passing", **settings)
            return page.evaluate("getComputedStyle(document.body).backgroundColor")

        self.assertNotEqual(paper(scheme="dark"), paper())
        self.assertEqual(paper(scheme="dark", media="print"), paper())

    def test_long_text_does_not_widen_a_narrow_page(self):
        page = self.open("filled", b"x" * 300, width=380)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 380)

    def test_text_stays_text(self):
        structure = "cloneNode(false).getAttributeNames().concat(node.tagName)"
        plain = self.open("filled").each("*", structure)
        for text in report_support.MARKUP + report_support.UNPRINTABLE:
            with self.subTest(text=text):
                page = self.open("filled", text)
                self.assertEqual(page.each("*", structure), plain)
                self.assert_inert(self.last.read("report.html"))
                if text in report_support.MARKUP:
                    self.assertEqual(page.each("#case-list code")[0], text.decode())
                    self.assertEqual(page.each("#problems code")[0], text.decode())

    def test_the_policy_stops_any_other_script(self):
        path = self.sample("passing").path / "report.html"
        path.write_bytes(path.read_bytes() + b"<script>window.broken = true</script>")
        self.browser.open(path)
        self.assertIsNone(self.browser.evaluate("window.broken"))


if __name__ == "__main__":
    support.main()
