// Debugs the car template through Microsoft's client, and reports what it saw.
const { DebugClient } = require("@vscode/debugadapter-testsupport");

async function session() {
  const client = new DebugClient(input.python, input.starter, "skatemod");
  client.defaultTimeout = 100000;
  let output = "";
  client.on("output", (event) => (output += event.body.output));
  await client.start();

  const variables = async (reference) => {
    const { body } = await client.variablesRequest({ variablesReference: reference });
    return Object.fromEntries(body.variables.map((each) => [each.name, each]));
  };
  const look = async () => {
    const [frame] = (await client.stackTraceRequest({ threadId: 1 })).body.stackFrames;
    const { scopes } = (await client.scopesRequest({ frameId: frame.id })).body;
    const scope = (name) => variables(scopes.find((each) => each.name === name).variablesReference);
    const { before } = await scope("Locals");
    return {
      tick: Number((await scope("Game")).tick.value),
      line: frame.line,
      summon: (await variables(before.variablesReference)).summon.value,
    };
  };
  const move = async (request) => {
    const [stop] = await Promise.all([
      client.waitForEvent("stopped"),
      client.send(request, { threadId: 1 }),
    ]);
    return { reason: stop.body.reason, ...(await look()) };
  };
  const source = { path: input.module };
  const setBreakpoint = (breakpoint) =>
    client.setBreakpointsRequest({ source, breakpoints: [{ line: input.line, ...breakpoint }] });

  const seen = {};
  await Promise.all([
    client.waitForEvent("initialized").then(async () => {
      seen.breakpoint = (await setBreakpoint({ condition: "before.summon" })).body.breakpoints[0];
      await client.configurationDoneRequest();
    }),
    client.launch({ mod: input.mod, ticks: 8, press: ["F10@5"] }),
    client.assertStoppedLocation("breakpoint", { path: input.module, line: input.line }),
  ]);
  seen.stops = [await look(), await move("previousTick"), await move("next"), await move("stepBack")];
  await setBreakpoint({});
  seen.stops.push(await move("reverseContinue"));
  seen.evaluated = (await client.evaluateRequest({ expression: "car.phase", frameId: 2 })).body.result;
  seen.refused = await client.evaluateRequest({ expression: "1 +" }).catch((error) => error.message);

  await setBreakpoint({ logMessage: "summon was {before.summon}" });
  await client.setFunctionBreakpointsRequest({ breakpoints: [{ name: "tick 7" }] });
  const [atTick] = await Promise.all([client.waitForEvent("stopped"), client.continueRequest({})]);
  seen.atTick = atTick.body.description;
  const [exit] = await Promise.all([
    client.waitForEvent("exited"),
    client.waitForEvent("terminated"),
    client.continueRequest({}),
  ]);
  await client.stop();
  return { ...seen, exitCode: exit.body.exitCode, output };
}

session().then(answer, (error) => {
  console.error(error);
  process.exit(1);
});
