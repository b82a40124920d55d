import type { ProjectFolder } from "./project-folder";
import { FOR_WINDOWS, type Recipe } from "./toolchain";

export function cargo(folder: ProjectFolder): Recipe | undefined {
  if (!folder.has("Cargo.toml")) return undefined;
  const isLocked = folder.hasLock("Cargo.lock", "Cargo.toml");
  const isWorkspace = /^\s*\[workspace[\].]/m.test(folder.read("Cargo.toml"));
  // With one CARGO_TARGET_DIR for all, cargo goes by file times, and may test the build of another checkout.
  const test = ["cargo test", isLocked && "--locked", isWorkspace && "--workspace", "--target-dir target"];
  return {
    tool: "cargo",
    needs: isLocked ? ["Cargo.toml", "Cargo.lock"] : ["Cargo.toml"],
    setup: [],
    checks: { test: test.filter(Boolean).join(" ") },
    leaves: isLocked ? ["/target/"] : ["/target/", "/Cargo.lock"],
    coversSubfolders: true,
    testsInMakefile: /\bcargo\b.*\b(test|nextest)\b/i,
  };
}

export function go(folder: ProjectFolder): Recipe | undefined {
  if (!folder.has("go.mod")) return undefined;
  // Go looks for go.work in the folders above, so from a worktree it would find the main checkout's uncommitted one.
  const prefix = !folder.seesUncommitted("go.work") ? "" : FOR_WINDOWS ? "set GOWORK=off&& " : "GOWORK=off ";
  const hasTests = folder.find(/_test\.go$/).length > 0;
  return {
    tool: "go",
    needs: ["go.mod"],
    setup: [],
    // Without test files this still compiles every package, and unlike `go build` it leaves no program behind.
    checks: { [hasTests ? "test" : "build"]: `${prefix}go test ./...` },
    leaves: [],
    // `./...` stops at another module.
    coversSubfolders: false,
    testsInMakefile: /\bgo(cmd)?[)}]? test\b.*\.\/\.\.\./i,
  };
}

export function java(folder: ProjectFolder): Recipe | undefined {
  const common = { setup: [], coversSubfolders: true };
  if (folder.has("pom.xml"))
    return { ...common, tool: "maven", needs: ["pom.xml"], checks: { test: "mvn test" }, leaves: ["target/"] };
  if (!folder.has("gradlew")) return undefined;
  const test = FOR_WINDOWS ? "gradlew test" : "./gradlew test";
  return { ...common, tool: "gradle", needs: ["gradlew"], checks: { test }, leaves: [".gradle/", "/build/"] };
}
