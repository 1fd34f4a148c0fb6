import asyncio

from enfilade_service.hosting.waves import Waves


def test_a_full_wave_goes_at_once_and_a_straggler_after_a_lull():
    async def arrive():
        waves = Waves()
        turns = [waves.join() for _ in range(18)]
        assert [turn.done() for turn in turns] == [True] * 16 + [False] * 2
        turns[16].cancel()
        await turns[17]
        assert not waves

    asyncio.run(arrive())
