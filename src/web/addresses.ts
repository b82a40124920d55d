/** The addresses that the page has a screen for. */
export const PAGE_ADDRESS =
  /^\/(items\/\d+(\/change)?|inboxes(\/[a-z0-9-]+)?|threads\/[a-z0-9-]+\/\d+|conversations)?\/?$/;
