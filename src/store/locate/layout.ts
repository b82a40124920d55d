// The names in a board folder that more than one part of the store must know.

export const BOARD_DIRECTORY = ".warlock/board";
/** A folder is a board once it holds this file. */
export const BOARD_FILE = "board.json";
export const JOURNAL = ".journal";
export const STAGING = `${JOURNAL}/staging`;
export const TIMES = `${JOURNAL}/time`;
/** How far each agent has read, and whatever else this machine must remember when git changes the board. */
export const CURSORS = "cursors";
export const INDEX = ".local/index";

/** What a tracked board keeps out of git, as patterns below the board. `.local` folders occur at any depth. */
export const MACHINE_STATE = [JOURNAL, CURSORS, "**/.local"];
