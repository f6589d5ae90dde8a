"""Where the notebooks are, and how they are run without a browser."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from typing import Any, Literal

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from tqdm import tqdm

PACKAGE = Path(__file__).parents[1]

# JupyterLab's settings for the course, and a "python3" kernel. Jupyter reads the word "python" in
# that kernel's command as the Python that is running, whatever other kernels are installed.
# The kernel collects garbage less often than usual, which saves a tenth of a lesson's time.
JUPYTER = Path(__file__).with_name("jupyter")

# Lessons run beside other work. Threads that spin while they wait would slow all of it.
QUIETLY = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TQDM_DISABLE": "1"}

# Garbage is never looked for among the very many objects that the earlier lessons left.
START_AFRESH = """
import gc, os
gc.freeze()
os.environ["JPY_SESSION_NAME"] = {name!r}
get_ipython().reset()
"""

Output = Literal["still", "page", "saved"]  # show/widget.py explains the three
Run = Callable[[Any, str], Awaitable[None]]


def lessons() -> list[Path]:
    """The notebooks in order: inside the package when installed, beside it in a checkout."""
    return sorted(PACKAGE.glob("notebooks/*.ipynb")) or sorted(
        PACKAGE.parent.glob("notebooks/*.ipynb")
    )


def run_all(
    notebooks: Mapping[Path, Any], output: Output, done: Callable[[Path, Any], Any] | None = None
) -> None:
    """Give these notebooks fresh outputs, two at a time, and hand each to `done` with its path."""
    waiting = list(notebooks)

    async def work() -> None:
        async with kernel(output) as run:
            while waiting:
                path = waiting.pop()  # the late lessons are the slow ones
                await run(notebooks[path], path.name)
                if done:
                    done(path, notebooks[path])
                bar.update()

    async def both() -> None:
        async with asyncio.TaskGroup() as workers:
            for _ in waiting[:2]:
                workers.create_task(work())

    bar = tqdm(desc="Running the lessons", total=len(waiting), disable=None, delay=2)
    with bar, in_background(both()) as finished:
        if isinstance(errors := finished.exception(), ExceptionGroup):
            raise errors.exceptions[0]
        finished.result()


@contextmanager
def in_background(work: Coroutine[Any, Any, None]) -> Iterator[Future[None]]:
    """Leaving the block, as on Ctrl-C, cancels the work and waits for its kernels to stop."""
    stop: Future[None] = Future()

    async def until_stopped() -> None:
        task = asyncio.create_task(work)
        asyncio.wrap_future(stop).add_done_callback(lambda _: task.cancel())
        await task

    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(asyncio.run, until_stopped())
        finally:
            stop.set_result(None)


@asynccontextmanager
async def kernel(output: Output) -> AsyncIterator[Run]:
    """Gives `run(notebook, name)`. The lessons take turns, and so pay for their imports once."""
    client = NotebookClient(nbformat.v4.new_notebook(), record_timing=False, coalesce_streams=True)
    manager: Any = client.create_kernel_manager()
    manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[str(JUPYTER / "kernels")])
    environment = os.environ | QUIETLY | {"FOLD_LAB_OUTPUT": output}
    # In an empty folder, no file of the user's can be imported by mistake.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        try:
            await client.async_start_new_kernel(env=environment, cwd=empty, stderr=DEVNULL)
            await client.async_start_new_kernel_client()
            yield partial(_run, client)
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


async def _run(client: Any, notebook: Any, name: str) -> None:
    client.nb = notebook
    client.reset_execution_trackers()
    client.kc.execute(START_AFRESH.format(name=name), silent=True)
    try:
        for index, cell in enumerate(client.nb.cells):
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
    except CellExecutionError as error:
        raise ValueError(f"{name} stopped at {error.ename}: {error.evalue}") from error
    except DeadKernelError as error:
        if (task := asyncio.current_task()) and task.cancelling():  # nbclient's word for Ctrl-C too
            raise asyncio.CancelledError from error
        raise ValueError(f"Python was stopped while it ran {name}.") from error
