/** The `due_at` of a run that has just been readied: if no worker has claimed it by then, its wake may be lost. */
export const WAKE_DUE = "now() + interval '2 seconds'";
