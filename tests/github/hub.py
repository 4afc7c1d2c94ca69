"""A stand-in for GitHub's API on loopback. It serves a real git repository and keeps one pull request's comments."""

import base64
import json
import re
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

REPOSITORY = "acme/shop"
TOKEN = "ghs_standInTokenForTests0123456789"
BOT = "github-actions[bot]"
NOW = 1_800_000_000
NOT_FOUND = 404, {"message": "Not Found"}
DENIED = 403, {"message": "Resource not accessible by integration"}


@dataclass
class Fault:
    """Replaces the answer to the next `times` requests that match. Status 0 drops the connection."""

    request: str  # a pattern for "METHOD path"
    status: int
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    times: int = 1
    takes_effect: bool = False


class Hub:
    def __init__(self, origin):
        self.origin = origin
        self.prefix = ""  # "/api/v3" on Enterprise Server
        self.login = BOT
        self.comments, self.pulls, self.faults, self.requests = [], [], [], []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.hub = self
        self.host = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    @property
    def bodies(self):
        return [comment.get("body") for comment in self.comments]

    def count(self, pattern):
        return sum(bool(re.search(pattern, request)) for request in self.requests)

    def add_comment(self, body, login, number=7):
        comment = {"id": len(self.comments) + 1, "user": login and {"login": login}, "number": number}
        self.comments.append(comment if body is None else {**comment, "body": body})
        return self.comments[-1]

    def answer(self, method, target, headers, body):
        self.requests.append(f"{method} {target}")
        fault = next((f for f in self.faults if f.times and re.search(f.request, self.requests[-1])), None)
        if fault is None:
            return self._route(method, target, headers, body)
        fault.times -= 1
        if fault.takes_effect:
            self._route(method, target, headers, body)
        return fault.status, {"message": fault.message}, fault.headers

    def _route(self, method, target, headers, body):
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if not headers.get("User-Agent") or headers.get("X-GitHub-Api-Version") != "2022-11-28":
            return 400, {"message": "Missing User-Agent or API version"}
        url = urlsplit(target)
        repository = f"{self.prefix}/repos/{REPOSITORY}"
        routes = {
            f"GET {self.prefix}/user": self._user,
            "POST /graphql": lambda _: (200, {"data": {"viewer": {"login": self.login}}}),
            rf"GET {repository}/issues/(\d+)/comments": self._list_comments,
            rf"POST {repository}/issues/(\d+)/comments": self._create_comment,
            rf"PATCH {repository}/issues/comments/(\d+)": self._update_comment,
            rf"GET {repository}/pulls/(\d+)": self._pull,
            f"GET {repository}/pulls": self._list_pulls,
            f"GET {repository}/git/commits/(.+)": self._commit,
            rf"GET {repository}/compare/(.+)\.\.\.(.+)": self._compare,
            f"GET {repository}/contents/(.*)": self._contents,
        }
        given = {**dict(parse_qsl(url.query)), **json.loads(body or "{}"), "accept": headers.get("Accept")}
        if len(given.get("body", "")) > 65_536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}
        for pattern, handle in routes.items():
            if found := re.fullmatch(pattern, f"{method} {url.path}"):
                return handle(given, *map(unquote, found.groups()))
        return NOT_FOUND

    def _user(self, _):
        return DENIED if self.login.endswith("[bot]") else (200, {"login": self.login})

    def _list_comments(self, given, number):
        comments = [comment for comment in self.comments if comment["number"] == int(number)]
        size, page = min(int(given.get("per_page", 30)), 100), int(given.get("page", 1))
        url = f"{self.host}{self.prefix}/repos/{REPOSITORY}/issues/{number}/comments?per_page={size}&page="
        links = [f'<{url}1>; rel="first"'] + [f'<{url}{page + 1}>; rel="next"'] * (page * size < len(comments))
        return 200, comments[(page - 1) * size : page * size], {"Link": ", ".join(links)}

    def _create_comment(self, given, number):
        return 201, self.add_comment(given["body"], self.login, int(number))

    def _update_comment(self, given, comment_id):
        self.comments[int(comment_id) - 1]["body"] = given["body"]
        return 200, self.comments[int(comment_id) - 1]

    def _pull(self, _, number):
        return next(((200, pull) for pull in self.pulls if pull["number"] == int(number)), NOT_FOUND)

    def _list_pulls(self, given):
        return 200, [pull for pull in self.pulls if pull["head"]["label"] == given["head"]]

    def _commit(self, _, sha):
        parents = self._git("log", "-1", "--format=%P", sha)
        return NOT_FOUND if parents is None else (200, {"parents": [{"sha": p} for p in parents.decode().split()]})

    def _compare(self, _, base, head):
        merge_base = self._git("merge-base", base, head)
        if merge_base is None:
            return NOT_FOUND
        files = []
        for line in self._git("diff", "--name-status", "-M", f"{base}...{head}").decode().splitlines():
            letter, *names = line.split("\t")
            status = {"A": "added", "D": "removed", "R": "renamed"}.get(letter[0], "modified")
            files.append(
                {"status": status, "filename": names[-1]} | ({"previous_filename": names[0]} if names[1:] else {})
            )
        return 200, {"merge_base_commit": {"sha": merge_base.decode().strip()}, "files": files[:300]}

    def _contents(self, given, path):
        name = f"{given['ref']}:{path}"
        if self._git("cat-file", "-e", given["ref"]) is None:
            return 404, {"message": f"No commit found for the ref {given['ref']}"}
        if (listing := self._git("ls-tree", "-z", name)) is not None:
            return 200, [_listed(record) for record in listing.decode().split("\0")[:-1]][:1000]
        if (content := self._git("cat-file", "blob", name)) is None:
            return NOT_FOUND
        if self._git("ls-tree", given["ref"], path).startswith(b"120000"):
            target = self._git("cat-file", "blob", f"{given['ref']}:{content.decode()}")
            if target is None:
                return 200, {"type": "symlink", "target": content.decode()}
            content = target
        if given["accept"] == "application/vnd.github.raw+json":
            return 200, content
        return 200, {"type": "file", "encoding": "base64", "content": base64.b64encode(content).decode()}

    def _git(self, *arguments):
        finished = subprocess.run(["git", "-C", self.origin, *arguments], capture_output=True)
        return None if finished.returncode else finished.stdout


def _listed(record):
    mode, kind, sha, name = record.split(maxsplit=3)
    listed_type = "dir" if kind == "tree" else "symlink" if mode == "120000" else "file"
    return {
        "name": name,
        "sha": sha,
        "type": listed_type,
        "git_url": f"/git/{'blobs' if kind == 'blob' else 'trees'}/{sha}",
    }


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, value, *headers = self.server.hub.answer(self.command, self.path, self.headers, body)
        if status == 0:
            return
        content = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content-Length": len(content), **dict(*headers)}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_):
        pass
