import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from support.browser import browser, page  # noqa: F401

from fingerprint.audit.reader import read

PLUGIN = {
    "README.md": "# Jotter\n\nPersistent memory for Claude Code.\n",
    ".claude-plugin/plugin.json": '{"name": "jotter"}\n',
    "hooks/hooks.json": """{"hooks": {
  "SessionStart": [
    {"hooks": [{"type": "command", "command": "python3 hooks/greet.py"}]}
  ]
}}
""",
    "hooks/greet.py": "context = search_memories()\nprint(context)\n",
    "commands/remember.md": "---\ndescription: Save a memory\n---\n",
    "jotter/store.py": """import sqlite3
ARCHIVE_AFTER_DAYS = 45
db = sqlite3.connect(MEMORY_DIR / "jotter.db")
db.execute("CREATE VIRTUAL TABLE memories USING fts5(body)")
def archive_stale_memories():
    pass
""",
}


@pytest.fixture
def folder(tmp_path):
    """Makes a small memory plugin. The given files are added to it; None removes one."""

    def make(changes=None, name="jotter", base=PLUGIN):
        root = tmp_path / "sources" / name
        root.mkdir(parents=True, exist_ok=True)
        for path, text in {**base, **(changes or {})}.items():
            if text is not None:
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_bytes(text.encode())
        return root

    return make


@pytest.fixture
def findings(folder):
    return lambda *args, **options: read("jotter", folder(*args, **options))


@pytest.fixture
def remote(box, folder):
    """Makes a committed plugin. In the sandbox, GitHub's address leads to these folders."""
    sources = folder().parent
    box.git("config", "--global", f"url.{sources.as_uri()}/.insteadOf", "https://github.com/")

    def make(changes=None, name="acme/jotter"):
        root = folder(changes, name)
        box.git("init", "-q", cwd=root)
        box.commit(cwd=root)
        return root

    return make


@pytest.fixture
def github(box, remote):
    """A loopback search API. Set its `status`, `headers` and `body`; read its `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            server.requests.append((url.path, parse_qs(url.query), self.headers))
            self.send_response(server.status)
            for name, value in server.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(server.body).encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.headers, server.requests = 200, {}, []
        server.body = {"total_count": 0, "incomplete_results": False, "items": []}
        box.env["GITHUB_API_URL"] = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
