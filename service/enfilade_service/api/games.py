"""Finding and deleting games, and the keys to them."""

from google.protobuf.empty_pb2 import Empty

from enfilade.v1 import games_pb2 as pb
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import Refusal
from enfilade_service.api.calls import Call, checked_game_id, labels, text
from enfilade_service.hosting import tokens
from enfilade_service.hosting.hosted import Hosted, Request
from enfilade_service.store import Credential
from enfilade_service.wire.games import STATUSES, game_message, listed_game

_USUAL_PAGE, _LARGEST_PAGE = 50, 500
_ENTROPY_BYTES = range(16, 65)
_BAD_INVITATION = "That invitation is wrong, or has been used."


async def get_game(call: Call, request: rpc.GetGameRequest) -> pb.Game:
    access = await call.access(request.game_id)
    async with call.host.open(access) as hosted:
        return game_message(hosted, access.holder)


async def list_games(call: Call, request: rpc.ListGamesRequest) -> rpc.ListGamesResponse:
    call.require_operator()
    after = request.page_token or "0"
    if not (after.isascii() and after.isdecimal() and len(after) < 18) or request.page_size < 0:
        raise Refusal("bad-page", "Give a page_token from the last reply, and no negative size.")
    if request.status not in pb.Status.values():
        raise Refusal("wrong-type", f"There is no status {request.status}.")
    size = min(request.page_size or _USUAL_PAGE, _LARGEST_PAGE)
    status = next((name for name, number in STATUSES.items() if number == request.status), "")
    rows = await call.host.store.games(
        int(after), size + 1, labels(request.labels), status, text(request.awaited_seat, "seat")
    )
    return rpc.ListGamesResponse(
        games=[listed_game(row.id, row.info, row.progress) for row in rows[:size]],
        next_page_token=str(rows[size - 1].serial) if len(rows) > size else "",
    )


async def delete_game(call: Call, request: rpc.DeleteGameRequest) -> Empty:
    call.require_operator()
    if not call.is_operator:
        await _require_sandbox_referee(call, request.game_id)
    if not await call.host.store.delete(checked_game_id(request.game_id)):
        raise Refusal("no-such-game", "There is no such game.")
    call.logged["game"] = request.game_id
    call.host.games.pop(request.game_id, None)
    call.host.publish(request.game_id)
    return Empty()


async def claim_seat(call: Call, request: rpc.ClaimSeatRequest) -> rpc.ClaimSeatResponse:
    call.count_by_address()
    store, invitation = call.host.store, tokens.digest_of(request.invitation)
    row = await store.game(checked_game_id(request.game_id))
    if row is None:
        raise Refusal("bad-invitation", _BAD_INVITATION)
    request_id = tokens.unguessable(text(request.request_id, "request_id"))
    token = call.token = tokens.derived_token(row.info.nonce, request.invitation, request_id)
    access = await store.access(invitation)
    if access and access.game_id == row.id and access.kind == "invitation":
        holder = access.holder

        def join(hosted: Hosted) -> None:
            if holder in hosted.joined:
                raise Refusal("bad-invitation", _BAD_INVITATION)
            if holder != tokens.REFEREE_HOLDER:
                _join(hosted, holder, request)

        granted = Credential(tokens.digest_of(token), holder)
        try:
            await call.host.change(
                access, Request(holder), join, lambda *_: None, (invitation, granted)
            )
        except Refusal as refusal:
            # Either a rival took the seat, or a twin of this request did and the token is good.
            if refusal.code not in ("bad-invitation", "contended"):
                raise
    if await store.access(tokens.digest_of(token)) is None:
        raise Refusal("bad-invitation", _BAD_INVITATION)
    game = await get_game(call, rpc.GetGameRequest(game_id=row.id))
    return rpc.ClaimSeatResponse(token=token, game=game)


def _join(hosted: Hosted, seat: str, request: rpc.ClaimSeatRequest) -> None:
    if len(request.entropy) not in _ENTROPY_BYTES:
        raise Refusal("bad-entropy", "A seat must add 16 to 64 random bytes of its own.")
    if hosted.game.result:
        raise Refusal("game-over", "The game is over.")
    hosted.game.join(seat, request.entropy, text(request.player, "player's name"))
    if set(hosted.human_seats) <= {seat, *hosted.joined}:
        hosted.game.start()


async def reissue_token(call: Call, request: rpc.ReissueTokenRequest) -> rpc.ReissueTokenResponse:
    game_id, holder, only = checked_game_id(request.game_id), text(request.holder, "holder"), None
    if not (call.is_operator and holder):
        access = await call.access(game_id)
        holder = holder or access.holder
        # The spectators' token is shared, so one of them must not lock the rest out.
        if holder == access.holder != tokens.SPECTATOR_HOLDER:
            only = tokens.digest_of(call.token)
        elif (holder, access.holder) != (tokens.SPECTATOR_HOLDER, tokens.REFEREE_HOLDER):
            await _require_sandbox_referee(call, game_id)
    token = tokens.fresh_token()
    if not await call.host.store.reissue(
        game_id, Credential(tokens.digest_of(token), holder), only
    ):
        raise Refusal("no-such-seat", f"{holder!r} has no token to replace.")
    call.host.publish(game_id)
    return rpc.ReissueTokenResponse(token=token)


async def _require_sandbox_referee(call: Call, game_id: str) -> None:
    access, row = await call.access(game_id), await call.host.store.game(game_id)
    if access.holder != tokens.REFEREE_HOLDER or not row or row.info.mode == "match":
        raise Refusal("forbidden", "This is for the operator, or for the referee of a sandbox.")
