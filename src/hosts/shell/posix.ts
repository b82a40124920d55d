import { forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import type { SimpleCommand, Subshell } from "./command";

const SUBSHELLS = ["Subshell", "CommandExpansion", "ProcessSubstitution", "Pipeline"];

/** The commands of a Bash line in the order in which they start, with those inside `$(…)`, loops and functions. */
export function posixCommands(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];

  const visit = (node: SyntaxNode, outer: Subshell): void => {
    const shell = SUBSHELLS.includes(node.type) ? { parent: outer } : outer;
    // In `{ cd a; make; } > log`, the file is opened before the group runs.
    if (node.type === "Redirected") commands.push({ words: [], redirects: filesWritten(node.redirects), shell });
    forEachChild(node, (child) => visit(child, shell));
    if (node.type !== "Command") return;

    const words = [...node.prefix, ...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
      if (word.type === "Word") return word.value;
      return word.type === "Assignment" && word.value.type === "Word" ? `${word.name}=${word.value.value}` : [];
    });
    commands.push({ words, redirects: filesWritten(node.redirects), input: inputOf(node.redirects), shell });
  };

  visit(parse(line), {});
  return commands;
}

function filesWritten(redirects: readonly Redirection[]): string[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type !== "Redirect" || !redirect.operator.includes(">") || !redirect.target) return [];
    const isDescriptor = redirect.operator === ">&" && /^[\d-]+$/.test(redirect.target.value);
    return isDescriptor ? [] : redirect.target.value;
  });
}

function inputOf(redirects: readonly Redirection[]): string | undefined {
  const last = redirects.findLast(({ type }) => type !== "Redirect");
  return last?.type === "HereDoc" ? last.body.text : last?.target?.value;
}
