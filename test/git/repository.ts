import { emptyProject } from "../support/project";

/** A repository on `main`. `commit` writes these files, deletes those that are null, and gives the new commit. */
export function repository(files = {}) {
  const project = emptyProject();
  project.git("init", "-b", "main");
  const commit = (changes) => {
    for (const [name, text] of Object.entries(changes))
      text === null ? project.remove(name) : project.write(name, text);
    return project.commitAll();
  };
  return { project, cwd: project.path, commit, start: commit(files) };
}
