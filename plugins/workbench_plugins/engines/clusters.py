"""Starting or joining a cluster, and making sure that its workers can do the job."""

import importlib
import logging
import platform
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from multiprocessing import resource_tracker
from pathlib import Path
from types import ModuleType

import dask
from distributed import Client, LocalCluster

from workbench import PipelineError
from workbench.wording import quoted

PATIENCE = 5
"""The seconds to wait for a scheduler, or for its first worker."""

_LOOPBACK = "127.0.0.1"
_PACKAGES = ("mining-workbench", "distributed", "pandas", "pyarrow")
_BUILT_IN = ("workbench", "workbench_plugins")
_our_version = metadata.version


@contextmanager
def joined(address: str) -> Iterator[Client]:
    """A client of a cluster that is running."""
    try:
        with _quiet():
            client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise PipelineError(
            f"no scheduler answers at {quoted(address)}: {str(error).strip('.')}. "
            "Start one with `dask scheduler`, or leave `scheduler` out to use this machine."
        ) from error
    with _quiet(), client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise PipelineError(
                f"the scheduler at {quoted(address)} has no workers. "
                f"Start some with `dask worker {address}`."
            ) from None
        yield client


@contextmanager
def local(workers: int, memory_limit: int | None, spill_to: Path | None) -> Iterator[Client]:
    """A client of a new cluster on loopback, which ends with its files when the client does."""
    if spill_to:
        spill_to.mkdir(parents=True, exist_ok=True)
    with ExitStack() as running:
        running.enter_context(_quiet())
        running.enter_context(_without_main())
        folder = running.enter_context(tempfile.TemporaryDirectory("", "workbench-", spill_to))
        settings = {"temporary-directory": folder, "distributed.worker.profile.enabled": False}
        running.enter_context(dask.config.set(settings))
        with _deaf_to_ctrl_c():
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                dashboard_address=f"{_LOOPBACK}:0",  # Its status pages are served in any case.
                scheduler_kwargs={"dashboard": False},
                memory_limit=memory_limit or "auto",
                silence_logs=logging.CRITICAL,
            )
            running.enter_context(cluster)
        yield running.enter_context(Client(cluster, set_as_default=False))


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """So are the processes started within. A terminal signals them, but we end them in order."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would undo the mask.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def _quiet() -> Iterator[None]:
    """Whatever goes wrong is told as an error of the run, and Dask's log would bury that."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextmanager
def _without_main() -> Iterator[None]:
    """A new process runs the user's script again if it can, and would start a cluster too."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def check_workers(client: Client, modules: list[str]) -> None:
    """Raise unless every worker has our versions and can import `modules`.

    Only the standard library's functions are sent, since a worker may have nothing else.
    """
    for worker, version in client.run(platform.python_version_tuple).items():
        if tuple(version[:2]) != platform.python_version_tuple()[:2]:
            raise _unfit(worker, "Python", ".".join(version), platform.python_version())
    for package in [*_PACKAGES, *_packages_of(modules)]:
        ours = _our_version(package)
        for worker, theirs in client.run(metadata.version, package, on_error="return").items():
            if theirs != ours:
                raise _unfit(worker, package, theirs, ours)
    for module in modules:
        for worker, found in client.run(importlib.import_module, module, on_error="return").items():
            if isinstance(found, BaseException):
                raise PipelineError(
                    f"the worker at {worker} cannot import the plugin {quoted(module)}: {found}. "
                    "Install it as a package wherever a worker runs."
                )


def _packages_of(modules: list[str]) -> list[str]:
    others = {module.partition(".")[0] for module in modules}.difference(_BUILT_IN)
    providers = metadata.packages_distributions() if others else {}
    return [package for module in sorted(others) for package in providers.get(module, [])]


def _unfit(worker: str, package: str, theirs: object, ours: str) -> PipelineError:
    has = f"has {package} {theirs}" if isinstance(theirs, str) else f"lacks {package}"
    return PipelineError(
        f"the worker at {worker} {has}, and this run has {ours}. "
        "Install the same version wherever a worker runs."
    )
