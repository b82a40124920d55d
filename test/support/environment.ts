// The tests may run inside an agent's session or a git hook, whose variables would change what `board` and git do.
for (const name of Object.keys(process.env)) {
  if (
    /^(WARLOCK_|CLAUDE|CODEX_|GEMINI_|CURSOR_|COPILOT_|OPENCODE|GIT_|AGENT$|NO_COLOR$|NODE_EXTRA_CA_CERTS$)/.test(name)
  ) {
    delete process.env[name];
  }
}

Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
});
