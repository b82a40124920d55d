export { watch } from "chokidar";
