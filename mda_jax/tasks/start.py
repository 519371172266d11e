"""What every task does first: read the data, say what was read, and open the run folder."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mda_jax import parallel
from mda_jax.config import Config
from mda_jax.data.dataset import Dataset
from mda_jax.files import write_json
from mda_jax.readers.loading import load
from mda_jax.report.account import account_detail, account_in_words
from mda_jax.runs import RunWriter

_log = logging.getLogger(__name__)


def read_data(config: Config) -> Dataset:
    data = load(config.data)
    for line in account_in_words(data):
        _log.info("%s", line)
    return data


@contextmanager
def open_run(workdir: Path, config: Config, data: Dataset, more_inputs: Mapping[str, str]) -> Iterator[RunWriter]:
    host = parallel.host()[0]
    with RunWriter(workdir, config.to_dict(), data.account.hashes | dict(more_inputs), host) as run:
        if host == 0:
            write_json(run.path / "data_account.json", account_detail(data))
        yield run
