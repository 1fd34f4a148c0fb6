"""`enfilade store`."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated

import typer

from enfilade_service.cli.common import FAILED_CHECK, complain, say
from enfilade_service.settings import DEFAULT_STORE
from enfilade_service.store import StoreError, copy_games, is_postgres, open_store

app = typer.Typer(help="Back up and restore a store, while servers use it.", no_args_is_help=True)
StoreOption = Annotated[
    str, typer.Option(envvar="ENFILADE_STORE", help="A SQLite file or a postgresql:// URL.")
]


@app.command()
def backup(file: Path, store: StoreOption = DEFAULT_STORE) -> None:
    """Copy every game, with its tokens' hashes, into a new SQLite file."""
    if file.exists():
        raise StoreError("storage-unavailable", f"{file} exists. Back up to a new file.")
    partial = file.with_name(f"{file.name}.partial")
    partial.unlink(missing_ok=True)
    copied, _ = asyncio.run(_copy(store, str(partial)))
    partial.rename(file)
    say(f"Backed up {copied} games to {file}.")


@app.command()
def restore(file: Path, store: StoreOption = DEFAULT_STORE) -> None:
    """Add a backup's games to a store. A game that it already has is left as it is."""
    copied, skipped = asyncio.run(_copy(str(file), store))
    say(f"Restored {copied} games.")
    if skipped:
        complain(
            f"The store already had {len(skipped)}, which were left alone: {' '.join(skipped)}"
        )
        raise typer.Exit(FAILED_CHECK)


async def _copy(source: str, target: str) -> tuple[int, list[str]]:
    if not (is_postgres(source) or Path(source).is_file()):
        raise StoreError("storage-unavailable", f"There is no store at {source}.")
    async with AsyncExitStack() as stack:
        stores = []
        for address in (source, target):
            stores.append(await open_store(address))
            stack.push_async_callback(stores[-1].close)
        return await copy_games(*stores)
