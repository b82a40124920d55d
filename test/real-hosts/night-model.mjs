// The model of both agents in the night. It does what the prompt of `board work` asks, one tool call at a time.

export default function nextTurn(agent, request) {
  const conversation = JSON.stringify(request.messages ?? request.input);
  const callsMade = conversation.match(/"type":"(tool_result|function_call_output)"/g)?.length ?? 0;
  const mail = /First read your new mail|You have \d+ unread/.test(conversation)
    ? [`board watch ${agent} --timeout 0`]
    : [];
  const steps = [...mail, ...taskOf(agent, conversation)].map((step) => (step.length ? { shell: step } : step));
  return steps[callsMade] ?? { say: "Done." };
}

function taskOf(agent, conversation) {
  const [, reviewed] = conversation.match(/Review item (\d+)\./) ?? [];
  if (reviewed) {
    const [, verdict] = conversation.match(/Give your verdict with `(.*?)`/);
    const command = JSON.parse(`"${verdict}"`).replace("<approved|changes-requested>", "approved");
    return [`board log ${reviewed}`, "git diff main...HEAD", command.replace("<findings>", "Good")];
  }

  const [, id] = conversation.match(/Item (\d+) is yours/) ?? [];
  if (!id) return [];
  const file = `item-${id}.test.js`;
  const edit = agent === "claude" ? { write: file, content: "// Passes.\n" } : `echo '// Passes.' > ${file}`;
  return [
    `board run next ${id}`,
    edit,
    "npm test",
    `git add ${file} && git commit -m "Do item ${id}"`,
    `board submit ${id} "Done" --by ${agent}`,
  ];
}
