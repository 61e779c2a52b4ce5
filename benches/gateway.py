"""The latency that the gateway adds to a call, beside what LiteLLM adds, and the memory that each takes.

    VENV/bin/python benches/gateway.py target/release/copydesk

VENV has the packages in tests/outside/requirements.txt. One client calls the same loopback provider directly, through
copydesk and through LiteLLM, in shuffled turns, over connections that stay open. What a proxy adds is its median less
the direct median. copydesk runs with its defaults and a money cap, on its private database; LiteLLM runs with no
database, so it records nothing. The exit code is 1 if copydesk adds over a tenth of what LiteLLM does, or takes 30 MB.
"""

import argparse
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MODEL = "big-model"
KEY = "sk-a-key-for-this-benchmark"
WARM_UP = 20
# A model takes seconds, so calls never arrive back to back. Work that a proxy defers must not slow the next turn.
PAUSE_SECONDS = 0.02
WORDS = [f"word{index} " for index in range(300)]
PROMPT = "".join(f"note{index} " for index in range(1000))

SETTINGS = """\
site = {{ base_url = "https://example.org", timezone = "UTC" }}
quota.weekly_limit = 5
tasks.daily = {{ models = ["{model}"], per_day = {{ usd = 1000, calls = 1000000 }} }}
prices.{model} = {{ input = 3, output = 15 }}
providers.openai = {{ base_url = "http://127.0.0.1:{port}/v1", key_env = "BENCHMARK_KEY" }}
"""


def completion(kind: str, choices: list[dict[str, object]], *, usage: bool) -> str:
    counts = {"prompt_tokens": 2000, "completion_tokens": 600, "total_tokens": 2600} if usage else None
    return json.dumps({"id": "c", "object": kind, "created": 1, "model": MODEL, "choices": choices, "usage": counts})


def whole_answer() -> bytes:
    message = {"role": "assistant", "content": "".join(WORDS)}
    return completion(
        "chat.completion", [{"index": 0, "message": message, "finish_reason": "stop"}], usage=True
    ).encode()


def streamed_answer() -> bytes:
    kind = "chat.completion.chunk"
    events = [completion(kind, [{"index": 0, "delta": {"content": word}}], usage=False) for word in WORDS]
    events.append(completion(kind, [{"index": 0, "delta": {}, "finish_reason": "stop"}], usage=False))
    events += [completion(kind, [], usage=True), "[DONE]"]
    return "".join(f"data: {event}\n\n" for event in events).encode()


class Provider(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    whole, streamed = whole_answer(), streamed_answer()

    def log_message(self, format: str, *args: object) -> None:
        """LiteLLM asks for a list of models as it starts, and does without."""

    def do_POST(self) -> None:
        stream = json.loads(self.rfile.read(int(self.headers["content-length"]))).get("stream")
        kind, body = ("text/event-stream", self.streamed) if stream else ("application/json", self.whole)
        head = f"HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\n\r\n"
        self.wfile.write(head.encode() + body)


@dataclass
class Route:
    name: str
    connection: HTTPConnection
    key: str
    pid: int | None = None

    def call(self, *, stream: bool) -> float:
        """Milliseconds from sending the request to the answer's last byte."""
        body = json.dumps({"model": MODEL, "stream": stream, "messages": [{"role": "user", "content": PROMPT}]})
        headers = {"authorization": f"Bearer {self.key}", "content-type": "application/json"}
        start = time.perf_counter()
        self.connection.request("POST", "/v1/chat/completions", body.encode(), headers)
        response = self.connection.getresponse()
        answer = response.read()
        elapsed = time.perf_counter() - start
        if response.status != 200 or WORDS[-1].encode() not in answer:
            raise SystemExit(f"{self.name} answered {response.status}: {answer[:300]!r}")
        return elapsed * 1000

    def peak_megabytes(self) -> float:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


@contextmanager
def listening(command: list[str], folder: Path, variables: dict[str, str]) -> Iterator[tuple[HTTPConnection, int]]:
    """Starts `command` with a free port as its last argument, and waits until it listens there."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (folder / "server.log").open("a") as log:
        process = subprocess.Popen(
            [*command, str(port)], cwd=folder, env=os.environ | variables, stdout=log, stderr=log
        )
    try:
        connection = HTTPConnection("127.0.0.1", port)
        while connection.sock is None:
            try:
                connection.connect()
            except ConnectionRefusedError:
                if process.poll() is not None:
                    raise SystemExit((folder / "server.log").read_text()) from None
                time.sleep(0.1)
        connection.close()
        yield connection, process.pid
    finally:
        process.terminate()
        process.wait()


def start_copydesk(stack: ExitStack, binary: Path, folder: Path, provider: int) -> Route:
    (folder / "copydesk.toml").write_text(SETTINGS.format(model=MODEL, port=provider))

    def copydesk(*arguments: str) -> str:
        return subprocess.check_output([binary, *arguments], cwd=folder, text=True, stderr=subprocess.PIPE).strip()

    stack.callback(copydesk, "db", "stop")
    token = copydesk("token", "create", "--task", "daily")
    connection, pid = stack.enter_context(listening([str(binary), "serve", "--listen"], folder, {"BENCHMARK_KEY": KEY}))
    return Route("copydesk", connection, token, pid)


def start_litellm(stack: ExitStack, folder: Path, provider: int) -> Route:
    deployment = {"model": f"openai/{MODEL}", "api_base": f"http://127.0.0.1:{provider}/v1", "api_key": KEY}
    models = [{"model_name": MODEL, "litellm_params": deployment}]
    (folder / "litellm.yaml").write_text(json.dumps({"model_list": models, "general_settings": {"master_key": KEY}}))
    offline = (Path(__file__).parent.parent / "tests/outside/agents/litellm.env").read_text().splitlines()
    variables = dict(line.split("=") for line in offline if "=" in line)
    command = [
        str(Path(sys.executable).with_name("litellm")),
        "--config",
        "litellm.yaml",
        "--host",
        "127.0.0.1",
        "--port",
    ]
    connection, pid = stack.enter_context(listening(command, folder, variables))
    return Route("LiteLLM", connection, KEY, pid)


def medians(routes: list[Route], calls: int, *, stream: bool) -> list[float]:
    times: dict[str, list[float]] = {route.name: [] for route in routes}
    order = random.Random(0)
    for _ in range(WARM_UP + calls):
        for route in order.sample(routes, len(routes)):
            times[route.name].append(route.call(stream=stream))
            time.sleep(PAUSE_SECONDS)
    return [statistics.median(times[route.name][WARM_UP:]) for route in routes]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--calls", type=int, default=200, help="for each route and kind of answer")
    arguments = parser.parse_args()
    os.environ.pop("COPYDESK_DATABASE_URL", None)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Under root, the database runs as another user, who must be able to pass through.
        folder.chmod(0o755)
        provider = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Provider))
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        direct = Route("direct", HTTPConnection("127.0.0.1", provider.server_port), KEY)
        copydesk = start_copydesk(stack, arguments.binary.resolve(), folder, provider.server_port)
        litellm = start_litellm(stack, folder, provider.server_port)

        print("| | Direct | copydesk adds | LiteLLM adds | Ratio |\n|---|---|---|---|---|")
        ratios = []
        for label, stream in [("Whole answer", False), (f"Stream of {len(WORDS)} events", True)]:
            base, ours, theirs = medians([direct, copydesk, litellm], arguments.calls, stream=stream)
            ratios.append((ours - base) / (theirs - base))
            print(f"| {label} | {base:.2f} ms | {ours - base:.2f} ms | {theirs - base:.2f} ms | {ratios[-1]:.3f} |")
        ours, theirs = copydesk.peak_megabytes(), litellm.peak_megabytes()
        print(f"| Peak memory | | {ours:.0f} MB | {theirs:.0f} MB | {ours / theirs:.3f} |")
        return int(max(ratios) > 0.1 or ours >= 30)


if __name__ == "__main__":
    sys.exit(main())
