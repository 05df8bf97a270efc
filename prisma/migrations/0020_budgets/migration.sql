CREATE TABLE budgets (
  run_id uuid PRIMARY KEY,
  namespace text NOT NULL,
  cost numeric,
  tokens bigint,
  spent_cost numeric NOT NULL DEFAULT 0,
  spent_tokens numeric NOT NULL DEFAULT 0
);

CREATE TABLE budget_charges (
  run_id uuid NOT NULL,
  id uuid NOT NULL,
  PRIMARY KEY (run_id, id)
);
