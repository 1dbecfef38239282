import { Observable } from "../common/ui";
import { readerOf } from "./api/polling";
import type { Problem } from "./api/types";

/** What this PC lacks, by the doctor's checks. */
export const problems = new Observable<Problem[]>([]);

export const recheckProblems = readerOf<Problem[]>("/problems", (found) => (problems.value = found)).refresh;
