"""Scoring in a process of its own, so that a file that hangs or crashes it costs only that file."""

import faulthandler
import os
import pickle
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from hierdoc.errors import HierdocError, first_line
from hierdoc.processes import start_process, usable_cores
from hierdoc.scoring.tasks import Options, Results, Task, score_file, score_texts


class Job(NamedTuple):
    model: str | None
    options: Options
    timeout: float


class Worker:
    """Starts its process on first use, and again after a failure."""

    def __init__(self, job: Job, cores: int = 1) -> None:
        self._job, self._cores = job, cores
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def score(self, task: Task, content: bytes | None = None) -> Results:
        """`content` stands in for the file, on a machine that does not have it."""
        results = self._ask(task._replace(rows=()), content)
        if not isinstance(results, str):
            return results
        if task.texts and len(task.texts) > 1:
            # Find the text that is to blame, by halves.
            halves = slice(len(task.texts) // 2), slice(len(task.texts) // 2, None)
            return [rows for half in halves for rows in self.score(task._replace(texts=task.texts[half]))]
        return [[{"error": results}]]

    def _ask(self, task: Task, content: bytes | None) -> Results | str:
        if self._process is None:
            self._start()
        started = time.monotonic()
        try:
            return self._exchange((task, content))
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._end_process()
        late = time.monotonic() - started >= self._job.timeout
        return (
            f"took longer than {self._job.timeout:g} s (--timeout)" if late else f"crashed its worker (status {status})"
        )

    def _start(self) -> None:
        if self._stopped:
            raise HierdocError("scoring was stopped")
        self._process = start_process(serve, self._cores)
        try:
            problem = self._exchange(self._job)
        except (EOFError, OSError):
            problem = "the process ended"
        if problem:
            self._end_process()
            raise HierdocError(f"a worker could not load the model: {problem}")

    def _exchange(self, message: object) -> Results | str:
        process = self._process
        if not (process and process.stdin and process.stdout):
            raise EOFError
        pickle.dump(message, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)

    def _end_process(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        with suppress(OSError), process:
            pass
        return process.wait()

    def stop(self) -> None:
        self._stopped = True
        if process := self._process:
            process.kill()


def score_locally(job: Job, tasks: Sequence[Task], jobs: int | None) -> Iterator[tuple[Task, Results]]:
    """In the order in which they finish. Few tasks are in flight, so results never pile up."""
    cores = jobs or usable_cores()
    workers = [Worker(job, cores // min(cores, len(tasks))) for _ in range(min(cores, len(tasks)))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def score(task: Task) -> tuple[Task, Results]:
        worker = idle.get()
        try:
            return task, worker.score(task)
        finally:
            idle.put(worker)

    waiting, running = iter(tasks), set[Future[tuple[Task, Results]]]()
    with ThreadPoolExecutor(max(len(workers), 1)) as pool:
        try:
            while running := running | {pool.submit(score, task) for task in islice(waiting, 2 * cores - len(running))}:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            for worker in workers:
                worker.stop()


def serve() -> None:
    """The worker's side. It ends when its parent does, or when a task runs out of time."""
    from hierdoc.loading import load

    # Whatever a library prints must not end up among the replies.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    warnings.simplefilter("ignore")

    def reply(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    job: Job = pickle.load(requests)
    try:
        model = load(job.model)
    except HierdocError as error:
        return reply(str(error))
    reply("")
    while requests.peek(1):  # type: ignore[union-attr]
        task, content = pickle.load(requests)
        # This watchdog is a thread in C, so it also stops a library that never comes back to Python.
        faulthandler.dump_traceback_later(job.timeout, exit=True)
        with tempfile.TemporaryDirectory() as folder:
            path = task.path if content is None else Path(folder, task.path.name)
            try:
                if content is not None:
                    path.write_bytes(content)
                results = (
                    score_texts(model, task.texts, job.options) if task.texts else score_file(model, path, job.options)
                )
                reply(results)
            except Exception as error:  # One bad file must not stop thousands.
                reason = (
                    str(error) if isinstance(error, HierdocError) else f"{type(error).__name__}: {first_line(error)}"
                )
                reply(reason.replace(str(path), str(task.path)))
        faulthandler.cancel_dump_traceback_later()
