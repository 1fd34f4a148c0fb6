"""Commands, in both directions."""

from collections.abc import Mapping

from enfilade.v1 import decisions_pb2 as pb
from enfilade_engine import Command, Point, Refusal
from enfilade_service.wire.mirror import fill_point, point_from


def command_from(message: pb.Command) -> Command:
    return Command(
        message.verb, {name: _argument(name, a) for name, a in message.arguments.items()}
    )


def _argument(name: str, message: pb.Argument) -> object:
    match message.WhichOneof("kind"):
        case "choice":
            return message.choice
        case "choices":
            return list(message.choices.values)
        case "number":
            return message.number
        case "point":
            return point_from(message.point)
        case "toward":
            return {"toward": point_from(message.toward)}
        case "path":
            return [point_from(point) for point in message.path.points]
        case "shares":
            return dict(message.shares.counts)
    raise Refusal("wrong-type", f"The argument {name[:100]!r} is empty.")


def fill_command(command: Command, message: pb.Command) -> None:
    message.verb = command.verb
    for name, argument in command.arguments.items():
        fill_argument(argument, message.arguments[name])


def fill_argument(argument: object, message: pb.Argument) -> None:
    """Takes the checked form of an argument, or the plain one that a replay holds."""
    match argument:
        case str():
            message.choice = argument
        case int():
            message.number = argument
        case Point() | [int(), int()]:
            fill_point(_point(argument), message.point)
        case {"toward": Point() as goal}:
            fill_point(goal, message.toward)
        case Mapping():
            message.shares.SetInParent()
            message.shares.counts.update(argument)
        case [*values] if all(isinstance(value, str) for value in values):
            message.choices.SetInParent()
            message.choices.values.extend(map(str, values))
        case [*points]:
            for point in points:
                fill_point(_point(point), message.path.points.add())


def _point(point: object) -> Point:
    return Point(*point) if isinstance(point, list | tuple) else point  # type: ignore[return-value]
