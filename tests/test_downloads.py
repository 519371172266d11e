import hashlib
import http.server
import threading

import pooch
import pytest

from mda_jax import InputError, load_dataset
from mda_jax.readers import downloads
from mda_jax.readers.downloads import PublicFile, fetch

CONTENT = b"pairs" * 1000


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/silent":
            return self.server.stopping.wait(5)
        is_busy = self.path == "/busy" or (self.path == "/busy-at-first" and self.server.requests < 3)
        body = b"<html>Please log in</html>" if self.path == "/page" else CONTENT
        self.send_response(404 if self.path == "/missing" else 503 if is_busy else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path == "/cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("MDA_JAX_DATA")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.stopping = 0, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.stopping.set()
        server.shutdown()


def served(server, path):
    return PublicFile(
        "set/pairs.txt", hashlib.sha256(CONTENT).hexdigest(), f"http://127.0.0.1:{server.server_port}/{path}"
    )


def test_a_file_is_downloaded_once(server):
    assert fetch(served(server, "good")).read_bytes() == fetch(served(server, "good")).read_bytes() == CONTENT
    assert server.requests == 1


@pytest.mark.parametrize(("fault", "requests"), [("missing", 1), ("page", 1), ("cut", 3), ("busy", 3), ("silent", 3)])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, tmp_path, fault, requests):
    file = served(server, fault)
    with pytest.raises(InputError) as error:
        fetch(file)
    assert file.url in str(error.value) and str(tmp_path / file.name) in str(error.value)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()] and server.requests == requests


def test_a_data_folder_is_checked_and_never_falls_back(tmp_path, monkeypatch):
    monkeypatch.setenv("MDA_JAX_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"associations\.xlsx is not in MDA_JAX_DATA\. Download https"):
        load_dataset("hmdd20")
    (tmp_path / "hmdd20").mkdir()
    (tmp_path / "hmdd20/associations.xlsx").write_bytes(CONTENT)
    with pytest.raises(InputError, match="fails its checksum"):
        load_dataset("hmdd20")


def test_a_passing_error_is_retried_and_a_bad_cached_file_replaced(server):
    path = fetch(served(server, "busy-at-first"))
    path.write_text("<html>")
    assert fetch(served(server, "good")).read_bytes() == CONTENT and server.requests == 4


def test_a_git_blob_id_is_a_checksum(tmp_path):
    (tmp_path / "file").write_bytes(b"hello\n")
    file = PublicFile("file", "blob:ce013625030ba8dba906f756967f9e9ca394464a", "")  # From git hash-object.
    assert file.is_at(tmp_path / "file") and not file._replace(checksum="blob:0").is_at(tmp_path / "file")


@pytest.fixture
def nothing_downloads(server, monkeypatch):
    rows = [
        [name, checksum, served(server, "missing").url]
        for name, checksum, *_ in downloads.resource_rows("public_files.tsv")
    ]
    monkeypatch.setattr(downloads, "resource_rows", lambda _: rows)


def test_online_a_missing_release_annotation_or_database_is_an_error(nothing_downloads, cli, cases):
    assert "Could not download hmdd40/alldata_v4.xlsx (404)" in cli("--config=predict")[2]
    command = "--config=predict", "--config.model=popularity", f"--config.data.source={cases}/short_lists.csv"
    for remedy in ("--config.data.annotations=mesh", "--config.predict.databases=''"):
        status, _, errors = cli(*command)
        assert status == 2 and f"`{remedy}`" in errors
        command += (remedy.replace("''", ""),)
    status, output, _ = cli(*command)
    assert status == 0 and "miRBase is missing" in output and "Not consulted (switched off)" in output
