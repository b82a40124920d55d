import * as v from "valibot";
import { type Checked, type Form, nullable } from "../../fields/field";
import { body, itemId, line, listOf, oneOf } from "../../fields/values";
import { finiteNumber } from "../disk/json-file";
export const PRIORITIES = ["urgent", "high", "normal", "low"] as const;

/**
 * The optional fields of an item that `add` and `edit` set. A line here gives a field its flags, its place in the MCP
 * tools, its types, its check in stored files and its entry in the history.
 */
export const ITEM_DETAILS = {
  body: nullable(body(), "what is to be done"),
  after: nullable(listOf(itemId()), "wait until these items are approved, such as 1,2"),
  priority: nullable(oneOf("priority", PRIORITIES), "urgent, high, normal (the default) or low"),
  flow: nullable(line("flow", "name"), "the flow of its run instead of the config's defaultFlow, or none"),
};

export type ItemDetails = { [Key in keyof typeof ITEM_DETAILS]?: NonNullable<Checked<typeof ITEM_DETAILS>[Key]> };

/** The details among `values` that have a value. The others do not appear in an item. */
export function detailsAmong(values: Checked<typeof ITEM_DETAILS>): ItemDetails {
  const details = Object.keys(ITEM_DETAILS).map((key): [string, unknown] => [key, values[key as keyof ItemDetails]]);
  return Object.fromEntries(details.filter(([, value]) => value !== false && String(value ?? "") !== ""));
}

/** Of a stored detail only the type is checked, so that a hand edit which passes a limit hides no item. */
export function storedDetailSchemas(): Record<string, v.GenericSchema> {
  const text = v.string();
  const byForm: Partial<Record<Form, v.GenericSchema>> = {
    number: finiteNumber(),
    duration: finiteNumber(),
    numbers: v.array(finiteNumber()),
    list: v.array(text),
    switch: v.boolean(),
  };
  return Object.fromEntries(
    Object.entries(ITEM_DETAILS).map(([key, { form }]) => [key, v.optional(byForm[form] ?? text)]),
  );
}
