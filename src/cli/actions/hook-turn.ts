// No action, but a part of `hook`. Bundled apart, so that a project without runs does not load their engine at each turn.
export { answerWithoutRuns } from "../../hosts/hook/turn/turn";
