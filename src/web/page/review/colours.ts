import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import makefile from "highlight.js/lib/languages/makefile";
import markdown from "highlight.js/lib/languages/markdown";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import swift from "highlight.js/lib/languages/swift";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";

/** Text above these sizes stays plain, since colouring it would freeze the page. */
const MOST_CHARACTERS = { ofLine: 1000, ofAll: 300_000 };

const lowlight = createLowlight({
  bash,
  c,
  cpp,
  csharp,
  css,
  dockerfile,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  makefile,
  markdown,
  php,
  python,
  ruby,
  rust,
  sql,
  swift,
  typescript,
  xml,
  yaml,
});

/** A stretch of a line, and the class that colours it. */
export type Piece = [text: string, className?: string];

type Tree = ReturnType<typeof lowlight.highlight>["children"];

/** Consecutive lines of a file, each in pieces. Nothing if the language is unknown. No HTML is made on the way. */
export function colouredLines(path: string, lines: string[]): Piece[][] | undefined {
  // The grammars know their extensions, such as `py` and `tsx`, and names such as `Makefile`.
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const text = lines.join("\n");
  const isTooLong = text.length > MOST_CHARACTERS.ofAll || lines.some(({ length }) => length > MOST_CHARACTERS.ofLine);
  if (isTooLong || !lowlight.registered(language)) return undefined;

  const coloured: Piece[][] = [[]];
  const walk = (nodes: Tree, className?: string): void => {
    for (const node of nodes) {
      if (node.type === "element") walk(node.children, (node.properties.className as string[])[0]);
      if (node.type !== "text") continue;
      node.value.split("\n").forEach((part, index) => {
        if (index > 0) coloured.push([]);
        if (part) coloured.at(-1)?.push([part, className]);
      });
    }
  };
  walk(lowlight.highlight(language, text).children);
  return coloured;
}
