/** Work takes effect in the order it was asked for. Only neighbouring reads overlap. */
export interface CallOrder {
  shared<Value>(work: () => Value | Promise<Value>): Promise<Value>;
  alone<Value>(work: () => Value | Promise<Value>): Promise<Value>;
}

const ignore = () => {};

export function createCallOrder(): CallOrder {
  let lastChange: Promise<void> = Promise.resolve();
  let everything: Promise<void> = lastChange;
  return {
    shared(work) {
      const result = lastChange.then(work);
      everything = Promise.allSettled([everything, result]).then(ignore);
      return result;
    },
    alone(work) {
      const result = everything.then(work);
      lastChange = result.then(ignore, ignore);
      everything = lastChange;
      return result;
    },
  };
}
