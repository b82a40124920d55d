export { isMatch } from "picomatch";
