export { actionSchema, viewSchema } from "./contract/queries.js";
export { type JobRequest, REQUEST_LIMITS, requestSchema } from "./contract/request.js";
