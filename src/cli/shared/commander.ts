export { createCommand, createOption } from "commander";
