"""Makes UMAP maps one after another in a background process, and keeps them."""

from __future__ import annotations

import atexit
import contextlib
import logging
import pickle
import subprocess
import threading
import time
import weakref
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from twcore.analysis import maps
from twcore.errors import TopicloomError
from twcore.schema import Array
from twcore.storage.files import replacing
from twcore.ui import map_worker
from twcore.ui.models import OpenModel, is_local
from twcore.ui.uploads.limits import MB, limits

Job = tuple[OpenModel, str]


@dataclass(frozen=True)
class Progress:
    ahead: int  # maps that come before this one
    seconds: float  # since the current map was begun
    failed: bool = False


class MapMaker:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: OrderedDict[Job, None] = OrderedDict()
        self._failed: weakref.WeakKeyDictionary[OpenModel, set[str]] = weakref.WeakKeyDictionary()
        self._current: Job | None = None
        self._began = 0.0
        self._is_working = False
        self._worker: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        atexit.register(self._close)

    def make_all(self, model: OpenModel) -> None:
        for name in maps.map_names(model.data):
            self._enqueue((model, name))

    def need(self, model: OpenModel, name: str) -> Progress | None:
        """Move a map to the front. None once it is in ``model.data``, or if it needs no UMAP."""
        if self._is_settled(model, name):
            return None
        with self._lock:
            job = (model, name)
            self._enqueue(job)
            if job in self._waiting:
                self._waiting.move_to_end(job, last=False)
            ahead = int(self._current not in (None, job))
            failed = name in self._failed.get(model, ())
            return Progress(ahead, time.monotonic() - self._began, failed)

    def _enqueue(self, job: Job) -> None:
        model, name = job
        with self._lock:
            if (
                name in model.data.maps
                or name in self._failed.get(model, ())
                or job == self._current
            ):
                return
            self._waiting[job] = None
            if not self._is_working:
                self._is_working, self._began = True, time.monotonic()
                threading.Thread(target=self._work, daemon=True).start()

    def _is_settled(self, model: OpenModel, name: str) -> bool:
        if name in model.data.maps or not maps.suits_umap(model.data, name):
            return True
        with contextlib.suppress(OSError, ValueError, EOFError):  # a damaged file is made again
            if path := _cache_path(model, name):
                self._deliver(model, name, np.load(path))
        return name in model.data.maps

    def _deliver(self, model: OpenModel, name: str, layout: Array) -> None:
        with self._lock:
            model.data = model.data.overlay(maps={**model.data.maps, name: layout})

    def _work(self) -> None:
        while job := self._next():
            model, name = job
            try:
                if not self._is_settled(model, name):
                    self._deliver(model, name, self._compute(model, name))
                    _keep(model, name)
            except Exception:  # the page says so, and goes on with its linear layout
                if self._is_closed:
                    return
                logging.getLogger(__name__).exception("UMAP failed on the map %r", name)
                self._failed.setdefault(model, set()).add(name)
                self._stop_worker()

    def _next(self) -> Job | None:
        with self._lock:
            self._current = self._waiting.popitem(last=False)[0] if self._waiting else None
            self._began, self._is_working = time.monotonic(), self._current is not None
            if self._current is None:
                self._stop_worker()  # which gives back its memory
            return self._current

    def _compute(self, model: OpenModel, name: str) -> Array:
        if self._worker is None:
            self._worker = map_worker.take()
            memory = limits(is_local()).memory
            threading.Thread(target=_watch, args=[self._worker, memory], daemon=True).start()
        assert self._worker.stdin is not None and self._worker.stdout is not None
        pickle.dump(maps.map_input(model.data, name), self._worker.stdin)
        self._worker.stdin.flush()
        return np.asarray(pickle.load(self._worker.stdout))

    def _close(self) -> None:
        self._is_closed = True
        self._stop_worker()

    def _stop_worker(self) -> None:
        worker, self._worker = self._worker or map_worker.spare(), None
        if worker is not None:
            with contextlib.suppress(OSError), worker:
                worker.kill()


def _watch(worker: subprocess.Popen[bytes], memory: int) -> None:
    """Better a linear layout than a host that ends the whole server for want of memory."""
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(worker.pid)
        while worker.poll() is None:
            if process.memory_info().rss > memory:
                logging.getLogger(__name__).error("UMAP took over %d MB of memory", memory // MB)
                worker.kill()
            time.sleep(0.1)


def _cache_path(model: OpenModel, name: str) -> Path | None:
    folder = model.map_folder
    return None if folder is None else folder / f"{maps.map_key(model.data, name)}.npy"


def _keep(model: OpenModel, name: str) -> None:
    with contextlib.suppress(OSError, TopicloomError):  # without a cache, maps are made again
        if path := _cache_path(model, name):
            with replacing(path) as file:
                np.save(file, model.data.maps[name])


MAKER = MapMaker()
