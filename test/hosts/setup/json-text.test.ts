import fc from "fast-check";
import { expect, test } from "vitest";
import { HOSTS } from "../../../src/hosts/hosts";
import { addHooks, removeHooks } from "../../../src/hosts/setup/hook-settings";
import { JsonText } from "../../../src/hosts/setup/json-text";

test("settings in any layout come back whole after our hooks are added and removed", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // a, ]\n  ", "/* }, */", "//\r\t");
  const tokens = '{ "a" : 1.0 , "hooks" : { "Stop" : [ { "hooks" : [ 1 ] } ? ] ? } ? }'.split(" ");
  const layouts = fc
    .tuple(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), fc.constantFrom("", ","))
    .map(([gaps, comma]) => tokens.map((token, index) => token.replace("?", comma) + gaps[index]).join(""));
  const roundTrip = (text) => {
    const settings = new JsonText(text);
    addHooks(settings, HOSTS[0], undefined);
    expect(settings.text.match(/"board hook/g)).toHaveLength(7);
    removeHooks(settings, HOSTS[0]);
    expect(settings.text).toBe(text);
  };
  fc.assert(fc.property(layouts, roundTrip), { seed: 6, numRuns: 200 });
});
