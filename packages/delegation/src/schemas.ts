export { actionSchema, viewSchema } from "./schema/queries.js";
export { type JobRequest, REQUEST_LIMITS, requestSchema } from "./schema/request.js";
