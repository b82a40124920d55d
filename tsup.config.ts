import fs from "node:fs";
import path from "node:path";
import { defineConfig, type Options } from "tsup";
import { licenceNotices, noteBundled } from "./scripts/licences";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** An entry for each file of `src/cli/<folder>`, to be built into `dist/<folder>`. */
function entriesIn(folder: string): Record<string, string> {
  const files = fs.readdirSync(`src/cli/${folder}`);
  return Object.fromEntries(files.map((file) => [`${folder}/${path.parse(file).name}`, `src/cli/${folder}/${file}`]));
}

/** Commander needs node:child_process only for external subcommands, which we have none of, and it is slow to load. */
const lazyChildProcess: Plugin = {
  name: "lazy-child-process",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /node_modules[\\/]commander/.test(importer) ? { path: "child_process", namespace: "lazy" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "lazy" }, () => ({
      contents: `module.exports = { get spawn() { return process.getBuiltinModule("node:child_process").spawn; } };`,
    }));
  },
};

/** A default import of a built-in module would copy each of its members at every start. */
const plainBuiltins: Plugin = {
  name: "plain-builtins",
  setup(build) {
    build.onResolve({ filter: /^node:(fs|path|vm)$/ }, ({ importer, path: name }) =>
      importer.startsWith(path.resolve("src")) ? { path: name, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path: name }) => ({
      contents: `export default process.getBuiltinModule("${name}");`,
    }));
  },
};

/**
 * Most calls of an action need none of the libraries in `src/cli/shared`: `take` uses zod only if it starts a run. So
 * each is a bundle of its own, and the actions get stand-ins for its functions that load it at their first call.
 */
const sharedLibraries: Plugin = {
  name: "shared-libraries",
  setup(build) {
    for (const [bundle, file] of Object.entries(entriesIn("shared"))) {
      const [, list = "", library] = fs.readFileSync(file, "utf8").match(/export \{([^}]+)\} from "(.+)"/) ?? [];
      const standIns = (list.match(/\w+/g) ?? []).map(
        (name) =>
          `const $${name} = (...args) => require("./${bundle}.js").${name}(...args); export { $${name} as ${name} };`,
      );
      build.onResolve({ filter: new RegExp(`^${library}$`) }, ({ importer }) =>
        importer.startsWith(path.resolve("src")) && importer !== path.resolve(file)
          ? { path: bundle, namespace: bundle }
          : undefined,
      );
      build.onLoad({ filter: /./, namespace: bundle }, () => ({ contents: standIns.join("\n") }));
      // The launcher gives each bundle a `require` that finds this in `dist`.
      build.onResolve({ filter: /./, namespace: bundle }, ({ path: name }) => ({ path: name, external: true }));
    }
  },
};

/** The package installs no dependencies, so it carries the licence of each one that it bundles. */
const licences: Plugin = {
  name: "licences",
  setup(build) {
    build.onEnd(({ metafile }) => {
      noteBundled(Object.keys(metafile?.inputs ?? {}));
      fs.mkdirSync("dist", { recursive: true });
      fs.writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licenceNotices());
    });
  },
};

const nodePlugins = [lazyChildProcess, plainBuiltins, licences];

const forNode: Options = {
  // CommonJS starts faster than an ES module, and `import` finds its names too.
  format: "cjs",
  platform: "node",
  target: "node20.19",
  noExternal: [/^(?!node:)/],
  removeNodeProtocol: false,
  silent: true,
  esbuildPlugins: nodePlugins,
  esbuildOptions(options) {
    // The launcher runs a bundle as a vm.Script, where `import()` does not exist.
    // And if esbuild rewrote valibot's `\p{Emoji}` pattern as a call, it could not drop it, and every start would parse it.
    options.supported = { "dynamic-import": false, "regexp-unicode-property-escapes": true };
    options.legalComments = "none";
    // Such as a `z.email` that src/cli/shared/zod.ts does not list.
    options.logOverride = { "import-is-undefined": "error" };
  },
};

fs.rmSync("dist", { recursive: true, force: true });

export default defineConfig([
  {
    ...forNode,
    entry: {
      launch: "src/cli/launch/launch.ts",
      executable: "src/cli/launch/executable.ts",
      "warm-cache": "src/cli/launch/warm-cache.ts",
    },
    minify: !process.env.BOARD_READABLE_BUILD,
  },
  {
    ...forNode,
    entry: { ...entriesIn("actions"), ...entriesIn("shared") },
    esbuildPlugins: [sharedLibraries, ...nodePlugins],
    // The launcher calls each as a function. Wrapping it there would copy its whole text at every start.
    banner: { js: "(function(module,exports,require,__filename,__dirname){" },
    footer: { js: "})" },
    minify: !process.env.BOARD_READABLE_BUILD,
  },
  { ...forNode, entry: { index: "src/index.ts" }, dts: !process.env.BOARD_QUICK_BUILD },
  {
    entry: { page: "src/web/page/main.tsx" },
    outDir: "dist/web",
    publicDir: "src/web/page/public",
    tsconfig: "src/web/page/tsconfig.json",
    format: "esm",
    outExtension: () => ({ js: ".js" }),
    platform: "browser",
    target: ["chrome123", "firefox121", "safari17.5"],
    noExternal: [/./],
    minify: !process.env.BOARD_READABLE_BUILD,
    silent: true,
    esbuildPlugins: [licences],
  },
]);
