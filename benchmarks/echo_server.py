"""The least that a durable gRPC call can cost: an echo that waits for one group-committed row."""

import asyncio
import sqlite3
import sys

import grpc


async def serve(path):
    database = sqlite3.connect(path, check_same_thread=False)
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE log (body)"
    )
    waiting = asyncio.Queue()

    def commit(rows):
        with database:
            database.executemany("INSERT INTO log VALUES (?)", rows)

    async def echo(request, context):
        durable = asyncio.get_running_loop().create_future()
        waiting.put_nowait((request, durable))
        await durable
        return request

    handlers = {"Echo": grpc.unary_unary_rpc_method_handler(echo)}
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler("bench", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(f"127.0.0.1:{port}", flush=True)
    while True:
        batch = [await waiting.get(), *(waiting.get_nowait() for _ in range(waiting.qsize()))]
        await asyncio.to_thread(commit, [(body,) for body, _ in batch])
        for _, durable in batch:
            durable.set_result(None)


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1]))
