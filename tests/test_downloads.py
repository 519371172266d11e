import hashlib
import http.server
import threading

import pooch
import pytest

from mda_jax import InputError, load_dataset
from mda_jax.readers.downloads import PublicFile, fetch

CONTENT = b"pairs" * 1000


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/corrupt": CONTENT.upper(), "/cut": CONTENT[:100]}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("MDA_JAX_DATA")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def served(server, path):
    return PublicFile(
        "set/pairs.txt", hashlib.sha256(CONTENT).hexdigest(), f"http://127.0.0.1:{server.server_port}/{path}"
    )


def test_a_file_is_downloaded_once(server):
    assert fetch(served(server, "good")).read_bytes() == fetch(served(server, "good")).read_bytes() == CONTENT
    assert server.requests == 1


@pytest.mark.parametrize("fault", ["missing", "corrupt", "cut"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, tmp_path, fault):
    file = served(server, fault)
    with pytest.raises(InputError) as error:
        fetch(file)
    assert file.url in str(error.value) and str(tmp_path / file.name) in str(error.value)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_data_folder_is_checked_and_never_falls_back(tmp_path, monkeypatch):
    monkeypatch.setenv("MDA_JAX_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"associations\.xlsx is not in MDA_JAX_DATA\. Download https"):
        load_dataset("hmdd20")
    (tmp_path / "hmdd20").mkdir()
    (tmp_path / "hmdd20/associations.xlsx").write_bytes(CONTENT)
    with pytest.raises(InputError, match="SHA-256"):
        load_dataset("hmdd20")
