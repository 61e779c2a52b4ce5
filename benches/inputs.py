"""Articles and sources for the benchmarks, made from the corpus's real texts and served by nginx."""

import base64
import gzip
import json
import random
import shutil
import socket
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

NGINX = """
daemon off; pid nginx.pid; error_log stderr; events {{ worker_connections 4096; }}
http {{
    access_log off; sendfile on; tcp_nodelay on; keepalive_requests 1000000; default_type "text/html; charset=utf-8";
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port} backlog=4096; root pages; }}
}}
"""


@dataclass
class Source:
    page: bytes
    # Sound texts that it supports.
    texts: list[str]


@dataclass
class Web:
    pages: Path
    url: str

    def cite(self, name: str, source: Source, order: random.Random) -> str:
        """A paragraph that links to `name`. Every name's page has bytes and a sentence of its own."""
        file = self.pages / name
        if not file.exists():
            file.write_bytes(source.page + f"<p>Filed under {name}.</p>".encode())
        return f"{order.choice(source.texts)} [Source]({self.url}/{name})"


def sources(corpus: Path, suites: set[str]) -> list[Source]:
    def read(name: str) -> Iterator[dict[str, str]]:
        with gzip.open(corpus / name, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)

    texts = defaultdict(list)
    for case in read("cases.jsonl.gz"):
        if case["suite"] in suites:
            texts[case["source"]].append(case["body"])
    pages = read("sources.jsonl.gz")
    return [Source(base64.b64decode(page["base64"]), texts[page["id"]]) for page in pages if page["id"] in texts]


def name(index: int) -> str:
    """Letters only: a slug's digits would have to be figures of the article."""
    return "note-" + "".join(ascii_lowercase[index // 26**place % 26] for place in (3, 2, 1, 0))


def write_articles(folder: Path, bodies: list[str]) -> Path:
    folder.mkdir(parents=True)
    for index, body in enumerate(bodies):
        text = f"---\ntitle: On {name(index)}\nlang: en\n---\n\n{body}\n\nThis is filed as {name(index)}.\n"
        (folder / f"{name(index)}.md").write_text(text, encoding="utf-8")
    return folder


@contextmanager
def nginx(folder: Path) -> Iterator[Web]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "pages").mkdir(parents=True)
    (folder / "nginx.conf").write_text(NGINX.format(port=port))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            while server.poll() is None and not (folder / "nginx.pid").exists():
                time.sleep(0.05)
            yield Web(folder / "pages", f"http://127.0.0.1:{port}")
        finally:
            server.terminate()
