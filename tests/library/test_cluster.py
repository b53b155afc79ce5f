import socket
import subprocess
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

from reread.library import Library, add, adding, vectors
from reread.library import cluster as dask_cluster
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder

HERE = "127.0.0.1"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes, with nothing to restart one that dies."""
    with (
        LocalCluster(n_workers=0, host=HERE, dashboard_address=f"{HERE}:0") as local,
        Client(local, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--no-nanny", "--no-dashboard", "--nthreads=1", f"--host={HERE}"]
        command += [f"--dashboard-address={HERE}:0", f"--local-directory={tmp_path}"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_library(
    tmp_path, dump, cluster, sample_book, word_vectors, monkeypatch
):
    client, workers = cluster
    texts = [passage.text for passage in sample_book.passages]
    pages = {f"Page {n}": f"[[{n}]] {texts[n % len(texts)]}" for n in range(300)}
    (tmp_path / "wiki.xml").write_bytes(dump(pages))
    monkeypatch.setattr(adding, "_IN_A_BATCH", 10)
    monkeypatch.setattr(vectors, "_IN_A_TASK", 40)
    calls = iter(range(10**6))

    def kill_midway(*_):
        if next(calls) == 150:
            workers[0].kill()

    def build(name, **options):
        monkeypatch.setenv("REREAD_CACHE", str(tmp_path / f"{name}-cache"))
        add(tmp_path / name, tmp_path / "wiki.xml", encode=word_vectors, **options)
        encoder = load_encoder(word_vectors)
        encoder.batches = None  # every vector must come from the cache
        with Library.open(tmp_path / name) as library:
            items = list(library)
            stored = encode(encoder, [item.opening for item in items], "passage")
            return items, library.search(texts[3], 50), stored

    alone = build("alone")
    together = build("together", scheduler=client.scheduler.address, progress=kill_midway)
    assert len(alone[0]) == 300
    assert alone[:2] == together[:2]
    assert np.array_equal(alone[2], together[2]) and alone[2].any()
    (done,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert done > 15

    workers[1].kill()
    monkeypatch.setattr(dask_cluster, "_SECONDS_WITHOUT_WORKERS", 0.1)
    with pytest.raises(dask_cluster.ClusterError, match="stopped working"):
        build("stranded", scheduler=client.scheduler.address)


def test_a_scheduler_that_does_not_answer(cli, folder, lines, monkeypatch):
    monkeypatch.setattr(dask_cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind((HERE, 0))
        address = f"tcp://{HERE}:{closed.getsockname()[1]}"
        code, _, err = cli("library", "add", folder, lines(A="One."), "--scheduler", address)
    assert code == 1
    assert f"No Dask scheduler answers at {address}" in err
