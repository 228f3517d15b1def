"""The same workers on a Dask cluster. The model and the files travel to it, so it needs no shared disk."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker

from hierdoc.errors import HierdocError, first_line
from hierdoc.files import check_input
from hierdoc.scoring.tasks import Results, Task
from hierdoc.scoring.worker import Job, Worker

_TASKS_PER_THREAD = 3
_CONNECT_SECONDS = 20


class _Scoring(WorkerPlugin):
    """Sets the model up on every Dask worker, also on those that join later."""

    def __init__(self, job: Job, files: dict[str, bytes], model: str | None) -> None:
        self._job, self._files, self._model = job, files, model

    def setup(self, worker: Any) -> None:
        self._folder = tempfile.TemporaryDirectory(dir=worker.local_directory)
        for name, content in self._files.items():
            Path(self._folder.name, name).parent.mkdir(parents=True, exist_ok=True)
            Path(self._folder.name, name).write_bytes(content)
        if self._model:
            self._job = self._job._replace(model=str(Path(self._folder.name, self._model)))
        self._files, self._workers = {}, dict[int, Worker]()

    def score(self, task: Task, content: bytes | None) -> Results:
        return self._workers.setdefault(threading.get_ident(), Worker(self._job)).score(task, content)

    def teardown(self, worker: Any) -> None:
        for own in self._workers.values():
            own.stop()
        self._folder.cleanup()


def _score(plugin: str, task: Task, content: bytes | None) -> Results:
    scoring: Any = get_worker().plugins[plugin]
    return scoring.score(task, content)


def score_on_cluster(
    job: Job, tasks: Sequence[Task], address: str, model_files: Sequence[Path]
) -> Iterator[tuple[Task, Results]]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise HierdocError(f"{address}: cannot reach a Dask scheduler there ({first_line(error)})") from error
    name, root = f"hierdoc-{uuid4().hex}", model_files[0].parent if model_files else Path()
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in model_files}
    with client:
        client.register_plugin(
            _Scoring(job, files, next(iter(files)) if len(files) == 1 else "." if files else None), name=name
        )
        try:
            yield from _run(client, name, tasks)
        finally:
            client.unregister_worker_plugin(name)


def _run(client: Client, plugin: str, tasks: Sequence[Task]) -> Iterator[tuple[Task, Results]]:
    waiting, running, finished = iter(tasks), dict[Any, Task](), as_completed()
    while True:
        room = _TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(running)
        sent = list(islice(waiting, max(room, 0)))
        for task in sent:
            try:
                content = None if task.texts else check_input(task.path) or task.path.read_bytes()  # type: ignore[func-returns-value]
            except (HierdocError, OSError) as error:
                yield task, task.failed(str(error))
                continue
            future = client.submit(_score, plugin, task._replace(rows=()), content, pure=False)
            running[future] = task
            finished.add(future)
        if not running and not sent:
            return
        for future in finished.next_batch() if running else []:
            task = running.pop(future)
            try:
                yield task, future.result()
            except KilledWorker:
                yield task, task.failed("several of the cluster's workers died while scoring it")
