// No action, but a part of `hook`. Bundled apart, so that only the hook before a tool loads the shell parser.
export { guardTool } from "../../hosts/hook/guard";
