// Plays one side of any scenario against the server's bot, over native gRPC. It knows no rules:
// it attacks when it can, otherwise advances, and otherwise takes the default.
//
//   npm start -- HOST:PORT SCENARIO [SEED]

import { randomUUID } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import type { ArgumentSchema, Command, Decision, Option, Slot } from "./generated/enfilade/v1/decisions_pb.js";
import { RefereeService } from "./generated/enfilade/v1/referee_pb.js";
import type { State } from "./generated/enfilade/v1/table_pb.js";

type Argument = MessageInitShape<typeof ArgumentSchema>;

const PREFERRED_ROLES = ["attack", "move"];

const [address, scenarioName, seed] = process.argv.slice(2);
if (!scenarioName) {
  console.error("Usage: npm start -- HOST:PORT SCENARIO [SEED]");
  process.exit(2);
}
const referee = createClient(RefereeService, createGrpcTransport({ baseUrl: `http://${address}` }));

const { sides } = await referee.getScenario({ name: scenarioName });
const [seat, ...otherSeats] = sides.flatMap((side) => side.seats);
const created = await referee.createGame(
  {
    scenario: { case: "scenarioName", value: scenarioName },
    seed: seed ? BigInt(seed) : undefined,
    bots: Object.fromEntries(otherSeats.map((other) => [other, "random"])),
    requestId: randomUUID(),
  },
  { headers: { "enfilade-operator-key": process.env.ENFILADE_OPERATOR_KEY ?? "" } },
);
const gameId = created.game!.id;
const asSeat = { headers: { authorization: `Bearer ${created.tokens[seat]}` } };
console.log(`Playing ${seat} in game ${gameId}`);

function argumentFor({ kind: slot }: Slot, state: State): Argument | undefined {
  switch (slot.case) {
    case "oneOf":
      return { kind: { case: "choice", value: slot.value.choices[0]?.value ?? "" } };
    case "someOf": {
      const values = slot.value.choices.slice(0, slot.value.most).map((choice) => choice.value);
      return { kind: { case: "choices", value: { values } } };
    }
    case "path": {
      const { start, hints } = slot.value;
      const goal = hints[0] ?? { x: state.width / 2, y: state.depth / 2 };
      const isThere = Math.hypot(goal.x - start!.x, goal.y - start!.y) < 1;
      return isThere ? undefined : { kind: { case: "toward", value: goal } };
    }
  }
}

// A preview names the next slot to fill, until the command is legal or refused.
async function complete(option: Option, state: State): Promise<Command | undefined> {
  const command = { verb: option.verb, arguments: {} as Record<string, Argument> };
  for (;;) {
    const preview = await referee.previewCommand({ gameId, command }, asSeat);
    if (preview.legal) return preview.command;
    const argument = preview.nextSlot && argumentFor(preview.nextSlot, state);
    if (!argument) return undefined;
    command.arguments[preview.nextSlot!.name] = argument;
  }
}

async function answer(decision: Decision, state: State): Promise<Command | undefined> {
  for (const role of PREFERRED_ROLES) {
    const option = decision.options.find((offered) => offered.role === role);
    const command = option && (await complete(option, state));
    if (command) return command;
  }
  return decision.defaultCommand;
}

// A legal command may achieve nothing. Choosing it again would never end.
let isStuck = false;
for await (const { record, state } of referee.watchGame({ gameId, afterVersion: 1n }, asSeat)) {
  for (const { description } of record?.events ?? []) if (description) console.log(description);
  if (state!.result) process.exit(0);
  if (state!.awaitedSeat === seat) {
    const decision = await referee.getDecision({ gameId }, asSeat);
    const command: Command | undefined = isStuck ? decision.defaultCommand : await answer(decision, state!);
    const request = { gameId, decisionId: decision.id, command, requestId: randomUUID() };
    const { records } = await referee.submitCommand(request, asSeat);
    isStuck = command !== decision.defaultCommand && !records[0].events.some((event) => event.description);
  }
}
