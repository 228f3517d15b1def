"""A whole scoring job."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from hierdoc.errors import HierdocError
from hierdoc.files import check_output
from hierdoc.loading import load
from hierdoc.outputs.tables import TABLE_FORMATS, check_format, flatten, write_table
from hierdoc.progress import console, progress_bar
from hierdoc.scoring.journal import Journal, journal_path, open_journal
from hierdoc.scoring.tasks import Row, Task, find_inputs, plan_tasks
from hierdoc.scoring.worker import Job, score_locally


class Outcome(NamedTuple):
    inputs: int
    errors: list[str]


def score(
    arguments: Sequence[str], output: Path, job: Job, text_column: str, jobs: int | None, scheduler: str | None
) -> Outcome:
    check_format(output, TABLE_FORMATS)
    if scheduler and not find_spec("distributed"):
        raise HierdocError('--scheduler needs Dask. In the hierdoc checkout, run: pip install ".[dask]"')
    model, journal_file = load(job.model), journal_path(output)
    inputs = find_inputs(arguments, [output, journal_file, journal_file.with_name(f"{journal_file.name}-wal")])
    check_output(output, [*(path for path, _ in inputs), *model.source])
    tasks, columns = plan_tasks(inputs, text_column)
    if columns and (job.options.sections or job.options.pages):
        raise HierdocError("--section and --pages narrow documents; the texts of a table have neither")
    settings = {"model": model.fingerprint, "text column": text_column, "choice of options": job.options}
    with open_journal(output, settings) as journal:
        waiting = [task for task in tasks if task.key not in journal]
        if len(waiting) < len(tasks):
            console.print(f"Resuming: {len(tasks) - len(waiting):,} of {len(tasks):,} are done")
        if scheduler:
            from hierdoc.scoring.cluster import score_on_cluster

            finished = score_on_cluster(job, waiting, scheduler, model.source)
        else:
            finished = score_locally(job, waiting, jobs)
        with progress_bar() as progress:
            bar = progress.add_task("Scoring", total=len(tasks), completed=len(tasks) - len(waiting))
            for task, results in finished:
                journal[task.key] = results
                progress.advance(bar)
        rows = _Rows(tasks, journal, columns, model.classes, model.fingerprint, len(inputs) > 1 or not columns)
        write_table(rows, output)
        errors = [own[0]["error"] for task in tasks for own in journal[task.key] if "error" in own[0]]
    return Outcome(sum(len(task.rows) for task in tasks), errors)


class _Rows:
    """The output in the order of the input, read from the journal each time that it is gone through."""

    def __init__(
        self, tasks: list[Task], journal: Journal, columns: list[str], classes: list[str], model: str, name_files: bool
    ) -> None:
        self._tasks, self._journal, self._classes, self._model = tasks, journal, classes, model
        self._taken, self._name_files = {name.lower() for name in columns}, name_files

    def _own_name(self, name: str) -> str:
        """An input's columns pass through, and are never overwritten."""
        return self._own_name(f"hierdoc_{name}") if name.lower() in self._taken else name

    def __iter__(self) -> Iterator[Row]:
        for task in self._tasks:
            origin = {self._own_name("file"): str(task.path)} if self._name_files else {}
            for given, results in zip(task.rows, self._journal[task.key], strict=True):
                for result in results:
                    own = flatten(result, self._classes) | {"model_sha256": self._model, "error": result.get("error")}
                    yield origin | given | {self._own_name(name): value for name, value in own.items()}
