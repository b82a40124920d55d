// No action, but a part of `hook`. Bundled apart, it is not even read when there is nothing to decide.
export { answer, wait } from "../../hosts/hook/answer";
