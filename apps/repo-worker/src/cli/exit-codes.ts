export const EXIT_CODES = {
  completed: 0,
  failed: 1,
  usage: 2,
  partial: 3,
  blocked: 4,
  budget_exceeded: 5,
  disabled: 6,
  running: 7,
  cancelled: 130,
} as const;
