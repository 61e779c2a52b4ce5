"""copydesk's speed beside what a user would pick instead, as whole processes on real texts.

The exit code is 1 if a goal is missed.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from http.client import HTTPConnection
from pathlib import Path

import inputs
import mcp_latency
from timing import Table, seconds, seconds_and_megabytes, side_by_side

SETTINGS = """\
site = { base_url = "https://example.org", timezone = "UTC" }
quota.weekly_limit = 1000000
sources.allow_hosts = ["127.0.0.1"]
tasks.daily = { models = ["big-model"], accept_risk = "one token tries every tool" }
"""
LAYOUTS = {
    "single.html": "<!doctype html><title>{{ .Title }}</title><h1>{{ .Title }}</h1>{{ .Content }}",
    "list.html": '{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}',
}
VERDICTS = (0, 1, 3)


@dataclass
class Site:
    folder: Path
    # For `submit` and `nightly` together.
    seconds: float
    megabytes: float


@dataclass
class Bench:
    binary: Path
    corpus: Path
    scratch: Path
    web: inputs.Web
    stack: ExitStack
    order: random.Random
    table: Table
    sites: dict[int, Site] = field(default_factory=dict)

    def new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        folder.chmod(0o755)
        (folder / "copydesk.toml").write_text(SETTINGS)
        return folder

    def output(self, folder: Path, *arguments: str | Path) -> str:
        return subprocess.run([self.binary, *arguments], cwd=folder, capture_output=True, text=True).stdout

    def check(self) -> None:
        pages, folder = inputs.sources(self.corpus, {"web-pages"}), self.new_folder()
        cite = partial(self.web.cite, order=self.order)
        bodies = [
            "\n\n".join(cite(f"{n}-{k}", page) for k, page in enumerate(self.order.sample(pages, 3)))
            for n in range(1000)
        ]
        thousand, hundred = (
            inputs.write_articles(folder / "a", bodies),
            inputs.write_articles(folder / "b", bodies[:100]),
        )
        os.sync()

        def timer(program: list[str | Path]) -> Callable[[Path], float]:
            return lambda path: seconds([*program, "check", "--format", "json", path], folder, VERDICTS)

        baseline: list[str | Path] = [sys.executable, self.corpus / "baseline.py"]
        ours, literal, recognizers = (
            timer([self.binary]),
            timer([*baseline, "literal"]),
            timer([*baseline, "recognizers"]),
        )
        large, theirs, small = side_by_side(
            7, partial(ours, thousand), partial(literal, thousand), partial(ours, hundred)
        )
        self.table.faster("`check`, 1,000 articles", large, "literal", theirs, 2)
        self.table.faster("`check`, 100 articles", small, "recognizers", recognizers(hundred), 20)
        singles = [
            side_by_side(3, partial(ours, path), partial(literal, path)) for path in sorted(hundred.iterdir())[:15]
        ]
        one, theirs = (statistics.median(column) for column in zip(*singles, strict=True))
        self.table.faster("`check`, one article", one, "literal", theirs, 5)
        self.table.within("`check`, ten times the articles", large, "100", small, 12)

    @cached_property
    def sound_bodies(self) -> list[str]:
        """Six paragraphs each, from 100 sources. Only those that pass are kept, so that every article is published."""
        pool = list(enumerate(self.order.sample(inputs.sources(self.corpus, {"web-pages", "english"}), 100)))
        draws = (self.order.sample(pool, 3) for _ in range(3000))
        bodies = ["\n\n".join(self.web.cite(f"s{n}", source, self.order) for n, source in 2 * draw) for draw in draws]
        folder = self.new_folder()
        reports = self.output(folder, "check", "--format", "json", inputs.write_articles(folder / "a", bodies)).split(
            "\n"
        )
        return [body for body, report in zip(bodies, reports, strict=False) if json.loads(report)["verdict"] == "pass"]

    def publish(self, count: int) -> Site:
        """Takes `count` new articles from draft to published. The database is running, and empty."""
        folder = self.new_folder()
        inputs.write_articles(folder / "drafts", self.order.choices(self.sound_bodies, k=count))
        self.stack.callback(self.output, folder, "db", "stop")
        self.output(folder, "gate")
        submit = ["submit", "drafts", "--task", "daily", "--model", "big-model"]
        times, sizes = zip(
            *(seconds_and_megabytes([self.binary, *step], folder) for step in (submit, ["nightly"])), strict=True
        )
        if (published := len(os.listdir(folder / "content"))) != count:
            raise SystemExit(f"{published} of {count} were published")
        self.sites[count] = Site(folder, sum(times), max(sizes))
        return self.sites[count]

    def site(self, count: int) -> Site:
        return self.sites.get(count) or self.publish(count)

    def hugo(self, site: Site, *, pages: bool) -> float:
        """Builds the site's articles with the barest of themes, or with none, which leaves only the sitemap."""
        folder = self.new_folder()
        disabled = [] if pages else ["RSS", "taxonomy", "term"]
        settings = {
            "baseURL": "https://example.org",
            "contentDir": str(site.folder / "content"),
            "disableKinds": disabled,
        }
        (folder / "config.json").write_text(json.dumps(settings))
        (folder / "layouts/_default").mkdir(parents=True)
        for name, layout in LAYOUTS.items() if pages else []:
            (folder / "layouts/_default" / name).write_text(layout)
        elapsed, _ = seconds_and_megabytes(["hugo", "--quiet"], folder)
        if (folder / "public/sitemap.xml").read_text().count("<loc>") < len(os.listdir(site.folder / "content")):
            raise SystemExit("Hugo left articles out")
        return elapsed

    def sitemap_afresh(self, site: Site) -> float:
        shutil.rmtree(site.folder / "public")
        return seconds([self.binary, "sitemap"], site.folder)

    def pipeline(self) -> None:
        ours, theirs = side_by_side(
            3, lambda: self.publish(10_000).seconds, lambda: self.hugo(self.site(10_000), pages=True)
        )
        self.table.within("`submit` and `nightly`, 10,000 articles", ours, "Hugo", theirs, 2)
        site = self.site(10_000)
        self.table.row(
            "Their peak memory", f"{site.megabytes:.0f} MB", "", "", "under 150 MB", met=site.megabytes < 150
        )
        self.table.within("The same, ten times the articles", ours, "1,000", self.site(1000).seconds, 12)
        ours, theirs = side_by_side(5, partial(self.sitemap_afresh, site), partial(self.hugo, site, pages=False))
        self.table.faster("`sitemap`, 10,000 articles", ours, "Hugo", theirs, 10)

    def growth(self) -> None:
        small, medium, large = self.site(100), self.site(10_000), self.site(100_000)
        self.table.within("`submit` and `nightly`, 100,000 articles", large.seconds, "10,000", medium.seconds, 12)

        def run(*arguments: str) -> Callable[[Site], float]:
            return lambda site: seconds([self.binary, *arguments], site.folder)

        for work, trial in [
            ("`sitemap`", self.sitemap_afresh),
            ("`list`", run("list")),
            ("A quiet `nightly`", run("nightly")),
        ]:
            ours, theirs = side_by_side(3, partial(trial, large), partial(trial, medium))
            self.table.within(f"{work}, 100,000 articles", ours, "10,000", theirs, 12)

        # The same text on both sites, since `show` works out its figures again.
        for site in (small, large):
            inputs.write_articles(site.folder / "last", self.sound_bodies[:1])
            (site.folder / "last" / f"{inputs.name(0)}.md").rename(site.folder / "last/last.md")
            run("submit", "last", "--task", "daily", "--model", "big-model")(site)
            run("advance")(site)
        os.sync()
        for arguments in [["gate"], ["show", "last"], ["status"], ["list", "--limit", "20"]]:
            ours, theirs = side_by_side(31, partial(run(*arguments), large), partial(run(*arguments), small))
            self.table.within(f"`{arguments[0]}`, 100,000 articles", ours, "100", theirs, 2)
        urls = self.serve(large), self.serve(small)
        on_large, on_small = self.desk_pages(large, urls[0]), self.desk_pages(small, urls[1])
        for work in on_large:
            ours, theirs = side_by_side(51, on_large[work], on_small[work])
            self.table.within(f"{work}, 100,000 articles", ours, "100", theirs, 2)
        with_many, with_few = self.mcp_tools(large, urls[0]), self.mcp_tools(small, urls[1])
        for tool, ours in with_many.items():
            self.table.within(f"MCP `{tool}`, 100,000 articles", ours, "100", with_few[tool], 2)

    def serve(self, site: Site) -> str:
        command: list[str | Path] = [self.binary, "serve", "--listen", "0"]
        server = self.stack.enter_context(subprocess.Popen(command, cwd=site.folder, stdout=subprocess.PIPE, text=True))
        self.stack.callback(server.terminate)
        assert server.stdout
        return str(server.stdout.readline().split()[-1])

    def mcp_tools(self, site: Site, url: str) -> dict[str, float]:
        token = self.output(site.folder, "token", "create", "--task", "daily", *mcp_latency.GRANTS).strip()
        (site.folder / "facts").mkdir()
        return mcp_latency.seconds_for_each_tool(url, token, f"{self.web.url}/s0")

    def desk_pages(self, site: Site, url: str) -> dict[str, Callable[[], float]]:
        connection = HTTPConnection(url.removeprefix("http://"))
        person = {"cookie": "copydesk=" + self.output(site.folder, "token", "create", "--person", "editor").strip()}

        def request(path: str) -> float:
            start = time.perf_counter()
            connection.request("GET", path, headers=person)
            response = connection.getresponse()
            answer = response.read()
            if response.status != 200:
                raise SystemExit(f"{path} answered {response.status}: {answer[:2000]!r}")
            return time.perf_counter() - start

        pages = {"front page": "/", "list": "/articles", "article": "/articles/last", "editor": "/articles/last/edit"}
        return {f"The desk's {page}": partial(request, path) for page, path in pages.items()}


def main() -> int:
    parts = ["check", "pipeline", "growth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument(
        "--corpus", type=Path, required=True, help="the folder with baseline.py, the cases and the sources"
    )
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one, so new inputs")
    arguments = parser.parse_intermixed_args()
    os.environ.pop("COPYDESK_DATABASE_URL", None)
    print(f"Seed {arguments.seed}, {os.cpu_count()} cores, {subprocess.getoutput('hugo version').split()[:2]}\n")

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Under root, nginx and the database run as other users, who must be able to pass through.
        scratch.chmod(0o755)
        web, order = stack.enter_context(inputs.nginx(scratch / "web")), random.Random(arguments.seed)
        bench = Bench(arguments.binary.resolve(), arguments.corpus.resolve(), scratch, web, stack, order, Table())
        for part in arguments.parts or parts:
            getattr(bench, part)()
        return int(bool(bench.table.short))


if __name__ == "__main__":
    sys.exit(main())
