import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

const CHARACTERS_AT_FIRST = 20_000;

// Without images, `![a](b)` is a link. Without references, a line such as `[x]: words` cannot hide from the reader.
const parser = MarkdownIt({ html: false, linkify: true }).disable(["image", "reference"]);
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);
// Or every file name such as `main.rs` would be taken for a site.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** Builds elements from the parser's tokens, so that no text is ever read as HTML. */
export function Markdown({ text }: { text: string }): VNode {
  const [limit, setLimit] = useState(CHARACTERS_AT_FIRST);
  const nodes = useMemo(() => nodesOf(parser.parse(text.slice(0, limit), {}).values()), [text, limit]);
  return (
    <div class="markdown">
      {nodes}
      {text.length > limit && (
        <button type="button" onClick={() => setLimit(limit * 4)}>
          Show more of this text
        </button>
      )}
    </div>
  );
}

/** Takes tokens until the one that closes the present element. */
function nodesOf(tokens: IterableIterator<Token>): ComponentChild[] {
  const nodes: ComponentChild[] = [];
  for (let token = tokens.next().value; token && token.nesting >= 0; token = tokens.next().value) {
    const children = token.nesting > 0 && nodesOf(tokens);
    if (!children) nodes.push(leafOf(token));
    else if (isPartOfName(token, nodes.at(-1), children[0])) nodes.push([token.markup, children, token.markup]);
    else nodes.push(elementOf(token, children));
  }
  return nodes;
}

/** Agents write of code: in `pkg/__init__.py`, `a*b*c` or a glob, taking the marks for emphasis would drop them. */
function isPartOfName({ tag, markup }: Token, before: ComponentChild, first: ComponentChild): boolean {
  if (tag !== "em" && tag !== "strong") return false;
  const isInsideWord = typeof before === "string" && /[^\s(["'“]$/.test(before);
  return markup.startsWith("_") || isInsideWord || (typeof first === "string" && /^[/.]/.test(first));
}

function elementOf(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  switch (token.type) {
    case "link_open": {
      const href = String(token.attrGet("href"));
      const title = token.attrGet("title");
      return [h("a", { href, title: href, target: "_blank", rel: "noreferrer" }, children), title && ` (${title})`];
    }
    case "heading_open":
      // A message's headings are no part of the page's outline.
      return <p class={`heading ${token.tag}`}>{children}</p>;
    case "table_open":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div class="table" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
    default:
      return h(token.tag, null, children);
  }
}

function leafOf({ type, content, children }: Token): ComponentChild {
  if (children) return nodesOf(children.values());
  if (type === "code_inline") return <code>{content}</code>;
  if (type === "fence" || type === "code_block") return <pre>{content}</pre>;
  if (type === "softbreak" || type === "hardbreak") return <br />;
  return type === "hr" ? <hr /> : content;
}
