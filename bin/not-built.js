const fs = require("node:fs");
const path = require("node:path");

const ROOT = path.dirname(__dirname);

/** Gives an error that says what to do if `dist` was never built, and throws any other error on. */
module.exports = function explainIfNotBuilt(error) {
  if (fs.existsSync(path.join(ROOT, "dist/launch.js"))) throw error;
  if (fs.existsSync(path.join(ROOT, "src")))
    return new Error(`board is not built. Run \`npm ci && npm run build\` in ${ROOT}.`);
  return new Error(
    `board is not built: it was installed from git with scripts turned off, and the build is a script.
Build it yourself, and install the result, which needs no scripts:

  git clone <the same URL> board && cd board
  npm ci --ignore-scripts && npm run build && npm pack --ignore-scripts
  npm install --global ./warlock-board-*.tgz

For one project alone, run the last line there, without --global and with the file's path.`,
  );
};
