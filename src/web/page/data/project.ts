/** The folder of the project that this tab shows. */
export let projectFolder: string | undefined;

/** Every project's server has the same default port. What is open for one must not be sent to the next. */
export function showProject(folder: string): void {
  projectFolder ??= folder;
  if (folder !== projectFolder) location.replace("/");
}
