"""Times each MCP tool over HTTP, for a benchmark that has a site and a server."""

import http.client
import json
import random
import statistics
import string
import time
from contextlib import closing
from urllib.parse import urlsplit

# For `copydesk token create`. Together they break the rule of two, so the task needs an `accept_risk`.
GRANTS = ["--grant", "quota,sources,facts,check,submit,status", "--destination", "folder"]

DRAFT = "---\ntitle: Notes on the harbour\n---\n\nThe office keeps its notes in a green binder.\n"


def seconds_for_each_tool(url: str, token: str, source: str, rounds: int = 50) -> dict[str, float]:
    """The median time of each tool, on one connection to `url`. It stores `rounds` drafts, and fetches `source`."""
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    times: dict[str, list[float]] = {}
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        for _ in range(rounds):
            # Digits in a slug would have to be figures of the article.
            slug = "timed-" + "".join(random.choices(string.ascii_lowercase, k=12))
            calls: dict[str, dict[str, str]] = {
                "quota": {},
                "read_source": {"url": source},
                "read_facts": {},
                "check_draft": {"slug": slug, "text": DRAFT},
                "submit_draft": {"slug": slug, "text": DRAFT},
                "article_status (one)": {"slug": slug},
                "article_status (list)": {},
            }
            for label, arguments in calls.items():
                params = {"name": label.split()[0], "arguments": arguments}
                body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
                start = time.perf_counter()
                connection.request("POST", "/mcp", body.encode(), headers)
                answer = json.load(connection.getresponse())
                times.setdefault(label, []).append(time.perf_counter() - start)
                if answer.get("result", {}).get("isError", True):
                    raise SystemExit(f"{label} failed: {answer}")
    return {label: statistics.median(column) for label, column in times.items()}
