// No action, but the greater part of `hook`. Bundled apart, it is not even read when there is nothing to decide.
export { answer, logError } from "../../hosts/hook/answer";
