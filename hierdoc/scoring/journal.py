"""The results so far, kept beside the output, so that a killed job resumes with no row lost or doubled."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from hierdoc.errors import HierdocError
from hierdoc.scoring.tasks import Results


def journal_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.hierdoc-progress")


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __contains__(self, key: str) -> bool:
        return self._database.execute("SELECT 1 FROM results WHERE key = ?", [key]).fetchone() is not None

    def __getitem__(self, key: str) -> Results:
        return json.loads(self._database.execute("SELECT rows FROM results WHERE key = ?", [key]).fetchone()[0])

    def __setitem__(self, key: str, results: Results) -> None:
        self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", [key, json.dumps(results)])


@contextmanager
def open_journal(output: Path, settings: Mapping[str, Any]) -> Iterator[Journal]:
    """Each result is its own transaction. The journal goes once the block has ended without an error."""
    path = journal_path(output)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, rows TEXT);"
                "CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);"
            )
            started = database.execute("SELECT 1 FROM results LIMIT 1").fetchone()
            earlier = dict(database.execute("SELECT name, value FROM settings"))
            if started and (other := [name for name, value in settings.items() if earlier.get(name) != repr(value)]):
                raise HierdocError(
                    f"{output}: an unfinished run used another {' and '.join(other)};"
                    f" repeat that command, or delete {path.name} to start anew"
                )
            database.executemany(
                "INSERT OR REPLACE INTO settings VALUES (?, ?)", [(n, repr(v)) for n, v in settings.items()]
            )
            yield Journal(database)
    except sqlite3.Error as error:
        cause = "another run is writing this output" if "locked" in str(error) else str(error)
        raise HierdocError(f"{path}: {cause}") from error
    path.unlink()
