/** Each order is one run, which makes this many payments, one after another. */
export const PARTS = [1, 2, 3, 4, 5];

export interface Payment {
  readonly order: string;
  readonly part: number;
  readonly request_id: string;
  /** Different for each effect, so a repeated payment has two. */
  readonly receipt: number;
}

/** One engine, set up to pay orders through the tool. */
export interface Engine extends AsyncDisposable {
  readonly name: string;
  /** Resolves once the engine has accepted the run. */
  launch(order: string): Promise<void>;
  /** Sends SIGKILL to the process that makes the calls, and starts it again. */
  crash(): Promise<void>;
  /** The run's receipts, or undefined unless it has completed. */
  receipts(order: string): Promise<readonly number[] | undefined>;
  /** Answers what the engine asks of a person, and gives the number of questions. */
  answerQuestions?(): Promise<number>;
}
